import java.util.*;
import java.util.function.Predicate;

/** The lie of the land: how far each cell is from home, the mines and the enemy, and so where things go. */
final class Ground {
    private static final int SITE_REACH = 5; // steps from home within which a barracks is put up
    private static final int CAMP = 8; // steps beyond the post that a large guard may spread
    private static final int BASE_GAP = 5; // a mine this close to a base belongs to it
    private static final int SLIGHT = 2, AWKWARD = 7, RUINOUS = 40; // faults of a site
    private static final int HAUL = 8; // what each step between a base and its mine costs
    private static final double LEAN = 1.5; // what each step in the wrong direction costs a barracks

    int[] fromHome, fromBase, fromEnemy;
    int[] fromMines; // leaving out those at the enemy's door
    int span; // steps between the two sides at the start
    int ownMines; // those no nearer to the enemy than to us, or the farther ones when those are gone

    private final Board board;
    private final Paths paths;
    private long layout = -1;
    private int[] fromAnyMine, places;
    private int placesRally;

    Ground(Board board, Paths paths) {
        this.board = board;
        this.paths = paths;
    }

    /** Measures again if a building or a mine has come or gone. */
    void refresh() {
        long found = 31 * (31 * fixed(board.ours) + fixed(board.foes)) + fixed(board.mines);
        if (found == layout) return;
        layout = found;
        fromHome = paths.field(seat(board.ours));
        fromEnemy = paths.field(seat(board.foes));
        if (span == 0) span = span();
        fromBase = paths.field(cells(board.ours, piece -> piece.type.isStockpile));
        List<Integer> safe = cells(board.mines, mine -> fromHome[mine.cell] < Paths.FAR
            && (fromHome[mine.cell] <= fromEnemy[mine.cell] || fromEnemy[mine.cell] > BASE_GAP));
        fromMines = paths.field(safe);
        fromAnyMine = paths.field(cells(board.mines, mine -> true));
        ownMines = (int) safe.stream().filter(cell -> fromHome[cell] <= fromEnemy[cell]).count();
        if (ownMines == 0) ownMines = safe.size();
        places = null;
    }

    private int span() {
        int home = seat(board.ours).get(0);
        return fromEnemy[home] < Paths.FAR ? fromEnemy[home] : board.distance(home, seat(board.foes).get(0));
    }

    /** Whether there is a way to the enemy, with no wall of resources in it. */
    boolean open() {
        return board.ours.stream().anyMatch(piece -> fromEnemy[piece.cell] < Paths.FAR);
    }

    /** So many percent of the way to the enemy, in steps, rounded up. */
    int steps(int percent) {
        return (span * percent + 99) / 100;
    }

    private static long fixed(List<Piece> pieces) {
        long hash = 0;
        for (Piece piece : pieces) if (!piece.type.canMove) hash = hash * 1_000_003 + piece.cell;
        return hash;
    }

    /** A side's buildings, or its units if it has none. */
    private static List<Integer> seat(List<Piece> side) {
        List<Integer> buildings = cells(side, Piece::building);
        return buildings.isEmpty() ? cells(side, piece -> true) : buildings;
    }

    private static List<Integer> cells(List<Piece> pieces, Predicate<Piece> wanted) {
        return pieces.stream().filter(wanted).map(piece -> piece.cell).toList();
    }

    /**
     * The cells where guards may stand, ranked from 0 by their nearness to the post, and FAR for all others.
     * The post lies `rally` steps from home on the straightest way to the enemy.
     */
    int[] places(int rally) {
        if (places != null && placesRally == rally) return places;
        int post = seat(board.ours).get(0), enemy = seat(board.foes).get(0);
        List<Integer> open = new ArrayList<>();
        double least = Double.MAX_VALUE;
        for (int cell = 0; cell < board.size; cell++) {
            if (fromHome[cell] > rally + CAMP || !board.ground(cell)) continue;
            if (inTheWay(cell) || onHarvestWay(cell)) continue;
            open.add(cell);
            double cost = fromEnemy[cell] + Math.sqrt(board.squared(cell, enemy)) + stray(cell, rally);
            if (cost < least) {
                least = cost;
                post = cell;
            }
        }
        int[] fromPost = paths.field(List.of(post));
        open.sort(Comparator.comparingInt(cell -> fromPost[cell]));
        placesRally = rally;
        Arrays.fill(places = new int[board.size], Paths.FAR);
        for (int rank = 0; rank < open.size(); rank++) places[open.get(rank)] = rank;
        return places;
    }

    /** Whether a foe looks like a harvester at its own base. */
    boolean atWork(Piece foe) {
        return foe.type.canHarvest && fromAnyMine[foe.cell] <= 2 && fromEnemy[foe.cell] <= 3;
    }

    private boolean onHarvestWay(int cell) {
        return fromMines[cell] <= 2 && fromBase[cell] <= 2;
    }

    /** Whether standing here would block a mine or a building's door. */
    private boolean inTheWay(int cell) {
        return paths.beside(cell, piece -> !piece.type.canMove && !piece.foe) != Board.NOWHERE;
    }

    /** The cell for a new base or barracks, or NOWHERE. Costs are in steps of the builder's walk. */
    int site(Piece builder, boolean base, String side) {
        int[] walk = paths.field(List.of(builder.cell));
        int best = Board.NOWHERE;
        double least = Paths.FAR;
        for (int cell = 0; cell < board.size; cell++) {
            if (walk[cell] == Paths.FAR || !board.free(cell)) continue;
            double cost = walk[cell] + cramp(cell) + (base ? baseCost(cell) : barracksCost(cell, side));
            if (cost < least) {
                least = cost;
                best = cell;
            }
        }
        return best;
    }

    /** The cost of few doors, of blocking something, and of standing in a corridor. */
    private int cramp(int cell) {
        int doors = 0;
        for (int side : board.sides) if (board.ground(cell + side)) doors++;
        boolean corridor = doors == 2 && board.ground(cell - 1) == board.ground(cell + 1);
        return (doors < 2 || corridor ? RUINOUS : doors == 2 ? SLIGHT : 0) + (inTheWay(cell) ? 2 * AWKWARD : 0);
    }

    /** A base belongs by a mine on our side that has none. */
    private double baseCost(int cell) {
        boolean pointless = fromBase[cell] < BASE_GAP || fromEnemy[cell] < fromHome[cell];
        return HAUL * Math.min(fromMines[cell], board.size) + (pointless ? RUINOUS : 0);
    }

    private double barracksCost(int cell, String side) {
        double lean = side.equals("front") ? LEAN : side.equals("back") ? -LEAN : 0;
        int out = Math.min(fromHome[cell], board.size);
        int blocking = (paths.touches(cell, this::onHarvestWay) ? AWKWARD : 0) + (fromMines[cell] <= 2 ? AWKWARD : 0);
        return (fromEnemy[cell] == Paths.FAR ? 0 : lean * fromEnemy[cell]) + out + stray(cell, SITE_REACH) + blocking;
    }

    /** The cost of lying further from home than wanted. */
    private int stray(int cell, int reach) {
        return AWKWARD * Math.max(0, Math.min(fromHome[cell], board.size) - reach);
    }
}
