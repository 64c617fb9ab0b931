import static rts.UnitAction.*;

import java.util.*;
import java.util.function.Predicate;
import rts.units.UnitType;

/** Harvests, builds and trains by the orders. Money goes to workers, then buildings, guards and the force. */
final class Economy {
    final UnitType worker, base, barracks;
    final int[] standing, coming; // by type id
    final int[] home; // units that have not been sent
    int guards; // those of them that neither harvest nor build

    private final Board board;
    private final Paths paths;
    private final Ground ground;
    private final Orders orders;
    private UnitType project; // what the builder is on its way to put up
    private int site;

    Economy(Board board, Paths paths, Ground ground, Orders orders) {
        this.board = board;
        this.paths = paths;
        this.ground = ground;
        this.orders = orders;
        worker = board.table.getUnitType("Worker");
        base = board.table.getUnitType("Base");
        barracks = board.table.getUnitType("Barracks");
        standing = new int[orders.force.length];
        home = new int[orders.force.length];
        coming = new int[orders.force.length];
    }

    void count() {
        Arrays.fill(standing, 0);
        Arrays.fill(home, 0);
        Arrays.fill(coming, 0);
        guards = 0;
        for (Piece piece : board.ours) {
            if (piece.role == Piece.Role.HOME && piece.type.canMove) guards++;
            standing[piece.type.ID]++;
            if (piece.role != Piece.Role.SENT) home[piece.type.ID]++;
            if (piece.doing == TYPE_PRODUCE) coming[board.product(piece).ID]++;
        }
    }

    /** How many units of a type stay at home when a force leaves. */
    int kept(UnitType type) {
        return orders.guard[type.ID] + (type == worker ? orders.workers : 0);
    }

    /** Whether nothing more will ever be made for the gene that the script waits on. */
    boolean spent() {
        boolean income = standing[base.ID] > 0 && ground.ownMines > 0 && (home[worker.ID] > 0 || board.money > 0);
        if (income) return false;
        for (Piece piece : board.ours)
            if (piece.doing == TYPE_PRODUCE || piece.role == Piece.Role.BUILD) return false;
        return true;
    }

    void run() {
        // Until there is a barracks, workers are the only answer to the enemy's, so they go before it.
        int workers = Math.max(kept(worker), standing[barracks.ID] > 0 ? 0 : militia(foe -> !soldier(foe)));
        train(worker, workers);
        UnitType wanted = nextBuilding();
        int setAside = wanted != null && project == null && standing[base.ID] > 0 ? lacking(worker, workers) : 0;
        assignBuilder(wanted, board.money - setAside * worker.cost);
        int saved = wanted == null ? 0 : wanted.cost + setAside * worker.cost;
        board.money -= saved;
        for (UnitType type : barracks.produces) train(type, kept(type));
        for (UnitType type : board.table.getUnitTypes())
            if (orders.force[type.ID] > 0) train(type, kept(type) + orders.force[type.ID]);
        trainAhead();
        train(worker, militia(foe -> true));
        board.money += saved;
        assignHarvesters();
    }

    /** Keeps the buildings busy once all that the script waits for has been ordered. */
    private void trainAhead() {
        for (UnitType type : barracks.produces) if (lacking(type, kept(type) + orders.force[type.ID]) > 0) return;
        for (UnitType type : board.table.getUnitTypes())
            if (type.canMove) train(type, kept(type) + orders.force[type.ID] + orders.spare * orders.lastForce[type.ID]);
    }

    /** The workers that it takes, beside our soldiers, to outweigh those of these foes who could be here soon. */
    private int militia(Predicate<Piece> counted) {
        int lack = 0;
        for (Piece foe : board.foes)
            if (ground.fromHome[foe.cell] <= orders.alert && !ground.atWork(foe) && counted.test(foe))
                lack += foe.type.canAttack ? foe.type.cost : foe.type == base ? worker.cost : 0;
        if (lack == 0) return 0;
        for (Piece piece : board.ours)
            if (ground.fromHome[piece.cell] <= orders.alert && (soldier(piece) || piece.role == Piece.Role.SENT))
                lack -= piece.type.cost;
        return harvesters() + Math.min(lack, orders.militia);
    }

    private boolean soldier(Piece piece) {
        return piece.type.canAttack && piece.type != worker;
    }

    private int lacking(UnitType type, int wanted) {
        return Math.max(0, wanted - home[type.ID] - coming[type.ID]);
    }

    private UnitType nextBuilding() {
        boolean homeless = standing[base.ID] + coming[base.ID] == 0;
        if ((orders.base || homeless) && ground.ownMines > 0 && (standing[base.ID] > 0 || board.money >= base.cost))
            return base;
        return orders.barracks ? barracks : null;
    }

    private void train(UnitType type, int wanted) {
        for (Piece maker : board.ours) {
            if (lacking(type, wanted) == 0 || board.money < type.cost) return;
            if (maker.doing != Piece.IDLE || !maker.type.produces.contains(type)) continue;
            boolean harvester = type == worker && lacking(worker, harvesters()) > 0;
            int door = door(maker, harvester ? ground.fromMines : ground.fromEnemy);
            if (door == Board.NOWHERE) continue;
            board.produce(maker, type, door);
            coming[type.ID]++;
        }
    }

    /** The free cell beside a building that is nearest by a field. A cell in use is shut while the unit is made. */
    private int door(Piece maker, int[] field) {
        int best = Board.NOWHERE;
        for (int side : board.sides) {
            int cell = maker.cell + side;
            if (board.free(cell) && (best == Board.NOWHERE || field[cell] < field[best])) best = cell;
        }
        return best;
    }

    private void assignBuilder(UnitType wanted, int money) {
        Piece builder = find(piece -> piece.role == Piece.Role.BUILD);
        boolean affordable = wanted != null && money >= wanted.cost;
        if (builder != null && affordable && wanted == project && board.ground(site)) return;
        if (builder != null) builder.role = Piece.Role.HOME;
        project = null;
        if (!affordable) return;
        builder = least(piece -> available(piece) && piece.role != Piece.Role.SENT,
            Comparator.comparingInt(piece -> ground.fromHome[piece.cell] + 3 * piece.unit.getResources()));
        if (builder == null || (site = ground.site(builder, wanted == base, orders.site)) == Board.NOWHERE) return;
        builder.role = Piece.Role.BUILD;
        project = wanted;
    }

    private boolean available(Piece piece) {
        return piece.type == worker && piece.doing != TYPE_PRODUCE;
    }

    private int harvesters() {
        return standing[base.ID] == 0 ? 0 : Math.min(orders.workers, orders.miners * ground.ownMines);
    }

    private void assignHarvesters() {
        int lacking = harvesters();
        for (Piece piece : board.ours) if (piece.role == Piece.Role.HARVEST) lacking--;
        for (; lacking > 0; lacking--) {
            Piece next = least(piece -> available(piece) && piece.role == Piece.Role.HOME,
                Comparator.comparingInt(piece -> ground.fromMines[piece.cell]));
            if (next == null) return;
            next.role = Piece.Role.HARVEST;
        }
        for (; lacking < 0; lacking++) {
            Piece next = find(piece -> piece.role == Piece.Role.HARVEST
                && (piece.unit.getResources() == 0 || standing[base.ID] == 0));
            if (next == null) return;
            next.role = Piece.Role.HOME;
        }
    }

    Fight.Act harvest(Piece piece) {
        boolean laden = piece.unit.getResources() > 0;
        Predicate<Piece> wanted = other -> laden ? other.ours && other.type == base : other.type.isResource;
        int target = paths.beside(piece.cell, wanted);
        if (target != Board.NOWHERE) return new Fight.Act(laden ? TYPE_RETURN : TYPE_HARVEST, target);
        int[] field = laden ? ground.fromBase : ground.fromMines;
        return Fight.Act.move(paths.step(piece, cell -> field[cell] == 1));
    }

    Fight.Act build(Piece piece) {
        if (board.distance(piece.cell, site) != 1)
            return Fight.Act.move(paths.step(piece, cell -> board.distance(cell, site) == 1));
        if (board.free(site)) return new Fight.Act(TYPE_PRODUCE, site);
        Piece squatter = board.at[site];
        if (squatter != null && !squatter.moving()) project = null; // choose another site
        return Fight.Act.WAIT;
    }

    void startBuilding(Piece builder) {
        board.produce(builder, project, site);
        builder.role = Piece.Role.HOME;
        project = null;
    }

    private Piece find(Predicate<Piece> wanted) {
        for (Piece piece : board.ours) if (wanted.test(piece)) return piece;
        return null;
    }

    private Piece least(Predicate<Piece> wanted, Comparator<Piece> order) {
        Piece best = null;
        for (Piece piece : board.ours)
            if (wanted.test(piece) && (best == null || order.compare(piece, best) < 0)) best = piece;
        return best;
    }
}
