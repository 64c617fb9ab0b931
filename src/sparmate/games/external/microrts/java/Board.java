import static rts.UnitAction.*;

import java.util.*;
import rts.*;
import rts.units.*;

/**
 * One side's view of the game, and the orders that it gives this cycle.
 *
 * <p>Cells are numbered row by row inside a border of walls. Seat 1 sees the map turned half round, and lists
 * are sorted by cell, so on a symmetric map no choice depends on the seat.
 */
final class Board {
    /** A corner of the border. It stands for "no cell". */
    static final int NOWHERE = 0;

    final int size, side; // its cells, and the longer side of the map
    final int[] sides; // from a cell to its neighbours, in the engine's order of directions
    final boolean[] wall;
    final Piece[] at;
    final Piece[] claim; // who is moving or producing into a cell
    final List<Piece> ours = new ArrayList<>(), foes = new ArrayList<>(), mines = new ArrayList<>();
    final UnitTypeTable table;
    final Random chance;
    int now;
    int money; // less what production under way will cost: the engine charges at the end

    private final GameState game;
    private final int seat, width;
    private final int[] column, row;
    private final List<Piece> all = new ArrayList<>();
    private final Map<Unit, Piece> pieces = new IdentityHashMap<>();
    private PlayerAction orders;

    Board(GameState game, int seat, long seed) {
        this.game = game;
        this.seat = seat;
        table = game.getUnitTypeTable();
        chance = new Random(seed);
        PhysicalGameState map = game.getPhysicalGameState();
        side = Math.max(map.getWidth(), map.getHeight());
        width = map.getWidth() + 2;
        size = width * (map.getHeight() + 2);
        sides = new int[] {-width, 1, width, -1};
        at = new Piece[size];
        claim = new Piece[size];
        wall = new boolean[size];
        column = new int[size];
        row = new int[size];
        Arrays.setAll(column, cell -> cell % width);
        Arrays.setAll(row, cell -> cell / width);
        Arrays.fill(wall, true);
        for (int y = 0; y < map.getHeight(); y++)
            for (int x = 0; x < map.getWidth(); x++)
                wall[cell(x, y)] = map.getTerrain(x, y) != PhysicalGameState.TERRAIN_NONE;
    }

    /** Reads the game again. The answer fills up with the orders that are given before the next call. */
    PlayerAction refresh() {
        now = game.getTime();
        money = game.getPlayer(seat).getResources();
        for (Piece piece : all) lift(piece);
        all.clear();
        for (Unit unit : game.getUnits()) all.add(read(unit));
        all.sort((a, b) -> a.cell - b.cell);
        ours.clear();
        foes.clear();
        mines.clear();
        for (Piece piece : all) (piece.ours ? ours : piece.foe ? foes : mines).add(piece);
        return orders = new PlayerAction();
    }

    private Piece read(Unit unit) {
        Piece piece = pieces.get(unit);
        if (piece == null) {
            pieces.put(unit, piece = new Piece(unit, seat));
            piece.lastMoved = piece.lastHeaded = now;
        }
        piece.cell = cell(unit.getX(), unit.getY());
        piece.hp = unit.getHitPoints();
        piece.doing = Piece.IDLE;
        UnitActionAssignment order = game.getActionAssignment(unit);
        if (order != null) {
            UnitAction action = order.action;
            piece.doing = action.getType();
            piece.started = order.time;
            piece.until = order.time + action.ETA(unit);
            piece.target = switch (piece.doing) {
                case TYPE_NONE -> piece.cell;
                case TYPE_ATTACK_LOCATION -> cell(action.getLocationX(), action.getLocationY());
                default -> piece.cell + sides[turned(action.getDirection())];
            };
            if (piece.moving()) piece.lastMoved = order.time;
            if (piece.ours && piece.doing == TYPE_PRODUCE) money -= action.getUnitType().cost;
        }
        place(piece);
        return piece;
    }

    int theirMoney() {
        return game.getPlayer(1 - seat).getResources();
    }

    /** What a piece is producing, or null. */
    UnitType product(Piece piece) {
        if (piece.doing != TYPE_PRODUCE) return null;
        UnitAction action = game.getUnitAction(piece.unit);
        return (action != null ? action : orders.getAction(piece.unit)).getUnitType();
    }

    void place(Piece piece) {
        at[piece.cell] = piece;
        if (piece.moving() || piece.doing == TYPE_PRODUCE) claim[piece.target] = piece;
    }

    void lift(Piece piece) {
        if (at[piece.cell] == piece) at[piece.cell] = null;
        if (claim[piece.target] == piece) claim[piece.target] = null;
    }

    boolean free(int cell) {
        return !wall[cell] && at[cell] == null && claim[cell] == null;
    }

    /** Whether a unit could ever stand here, once others have walked off. */
    boolean ground(int cell) {
        return !wall[cell] && (at[cell] == null || at[cell].type.canMove);
    }

    int distance(int from, int to) {
        return Math.abs(column[from] - column[to]) + Math.abs(row[from] - row[to]);
    }

    int squared(int from, int to) {
        int across = column[from] - column[to], down = row[from] - row[to];
        return across * across + down * down;
    }

    boolean reaches(UnitType type, int from, int to) {
        return squared(from, to) <= type.attackRange * type.attackRange;
    }

    /** The moves over open ground until a cell is in range. */
    int stepsToReach(UnitType type, int from, int to) {
        int across = Math.abs(column[from] - column[to]), down = Math.abs(row[from] - row[to]), steps = 0;
        for (; across * across + down * down > type.attackRange * type.attackRange; steps++)
            if (across > down) across--;
            else down--;
        return steps;
    }

    /** The offsets of the square of cells that holds a type's range. */
    int[] reach(UnitType type) {
        int range = type.attackRange, side = 2 * range + 1;
        int[] offsets = new int[side * side];
        Arrays.setAll(offsets, index -> (index / side - range) * width + index % side - range);
        return offsets;
    }

    /** Notes an action on the board alone, as a look-ahead does. */
    void begin(Piece piece, int doing, int target, int time, int duration) {
        piece.doing = doing;
        piece.target = target;
        piece.started = time;
        piece.until = time + duration;
        place(piece);
    }

    /** Orders a piece to move, harvest, return a load or attack. */
    void order(Piece piece, int doing, int target) {
        Unit victim = doing == TYPE_ATTACK_LOCATION ? at[target].unit : null;
        give(piece, target, victim != null
            ? new UnitAction(doing, victim.getX(), victim.getY())
            : new UnitAction(doing, direction(piece, target)));
    }

    void produce(Piece piece, UnitType type, int target) {
        money -= type.cost;
        give(piece, target, new UnitAction(TYPE_PRODUCE, direction(piece, target), type));
    }

    void rest(Piece piece, int cycles) {
        give(piece, piece.cell, new UnitAction(TYPE_NONE, cycles));
    }

    private void give(Piece piece, int target, UnitAction action) {
        orders.addUnitAction(piece.unit, action);
        begin(piece, action.getType(), target, now, action.ETA(piece.unit));
    }

    private int direction(Piece piece, int neighbour) {
        int side = 0;
        while (piece.cell + sides[side] != neighbour) side++;
        return turned(side);
    }

    private int turned(int direction) {
        return seat == 0 ? direction : (direction + 2) % 4;
    }

    private int cell(int x, int y) {
        int cell = (y + 1) * width + x + 1;
        return seat == 0 ? cell : size - 1 - cell;
    }
}
