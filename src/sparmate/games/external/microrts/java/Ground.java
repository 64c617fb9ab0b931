import java.util.*;
import java.util.function.Predicate;

/** The lie of the land: how far each cell is from home, the mines and the enemy, and so where things go. */
final class Ground {
    private static final int SITE_REACH = 5; // steps from home within which a barracks is put up
    private static final int CAMP = 8; // steps beyond the post that a large guard may spread
    private static final int BASE_GAP = 5; // a mine this close to a base needs no other

    int[] fromHome, fromBase, fromMines, fromEnemy;
    int ownMines; // those no nearer to the enemy than to us, or all within reach when those are gone

    private final Board board;
    private final Paths paths;
    private long layout = -1;
    private int[] places;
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
        fromBase = paths.field(cells(board.ours, piece -> piece.type.isStockpile));
        fromMines = paths.field(cells(board.mines, mine -> true));
        List<Integer> reached = cells(board.mines, mine -> fromHome[mine.cell] < Paths.FAR);
        ownMines = (int) reached.stream().filter(cell -> fromHome[cell] <= fromEnemy[cell]).count();
        if (ownMines == 0) ownMines = reached.size();
        places = null;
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
            if (fromHome[cell] > rally + CAMP || !board.ground(cell) || inTheWay(cell) || onHarvestWay(cell)) continue;
            open.add(cell);
            double cost = fromEnemy[cell] + Math.sqrt(board.squared(cell, enemy)) + 4 * Math.max(0, fromHome[cell] - rally);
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
        return foe.type.canHarvest && fromMines[foe.cell] <= 2 && fromEnemy[foe.cell] <= 3;
    }

    private boolean onHarvestWay(int cell) {
        return fromMines[cell] <= 2 && fromBase[cell] <= 2;
    }

    /** Whether standing here would block a mine or a building's door. */
    private boolean inTheWay(int cell) {
        return paths.beside(cell, piece -> !piece.type.canMove && !piece.foe) != Board.NOWHERE;
    }

    /** The cell for a new base or barracks, or NOWHERE. */
    int site(Piece builder, boolean base, String side) {
        int[] walk = paths.field(List.of(builder.cell));
        int best = Board.NOWHERE;
        double least = Paths.FAR;
        for (int cell = 0; cell < board.size; cell++) {
            if (walk[cell] == Paths.FAR || board.at[cell] != null || board.claim[cell] != null) continue;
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
        return (doors < 2 || corridor ? 40 : doors == 2 ? 2 : 0) + (inTheWay(cell) ? 12 : 0);
    }

    private double baseCost(int cell) {
        return 8.0 * Math.min(fromMines[cell], board.size) + (fromBase[cell] < BASE_GAP ? 30 : 0)
            + (fromEnemy[cell] < fromHome[cell] ? 60 : 0);
    }

    private double barracksCost(int cell, String side) {
        int forward = fromEnemy[cell] == Paths.FAR ? 0 : -fromEnemy[cell];
        double lean = switch (side) {
            case "back" -> 1.5;
            case "front" -> -1.5;
            default -> 0;
        };
        return lean * forward + Math.min(fromHome[cell], board.size) * (fromHome[cell] > SITE_REACH ? 4 : 1) + (paths.touches(cell, this::onHarvestWay) ? 6 : 0) + (fromMines[cell] <= 2 ? 8 : 0);
    }
}
