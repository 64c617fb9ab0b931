import static rts.UnitAction.*;

import com.eclipsesource.json.JsonObject;
import java.util.*;
import java.util.function.UnaryOperator;
import rts.*;
import rts.units.UnitType;

/** Plays one seat by its orders: sends forces, gives each unit a job, and lets a fight overrule it. */
final class Commander {
    private static final int NAP = 5; // cycles that a unit rests when it has nothing to do and no foe is near

    int firstAttack = -1;

    private final UnaryOperator<JsonObject> look;
    private final Orders orders;
    private final Lookout lookout;
    private final Board board;
    private final Paths paths;
    private final Ground ground;
    private final Economy economy;
    private final Fight fight;

    /** `look` takes an observation to Sparmate's runner, and returns the orders. */
    Commander(GameState game, int seat, long seed, UnaryOperator<JsonObject> look) {
        this.look = look;
        orders = new Orders(game.getUnitTypeTable());
        board = new Board(game, seat, seed);
        paths = new Paths(board);
        ground = new Ground(board, paths);
        economy = new Economy(board, paths, ground, orders);
        fight = new Fight(board, orders);
        lookout = new Lookout(board, ground, economy, orders);
    }

    PlayerAction act() {
        PlayerAction actions = board.refresh();
        ground.refresh();
        takeOrders();
        if (orders.mustering && !orders.hold && forceReady()) {
            sendForce();
            takeOrders();
        }
        economy.run();
        boolean mayAttack = orders.warlike || orders.barracks || orders.base; // the script still waits for something
        if (economy.spent() && mayAttack && !orders.hold)
            for (Piece piece : board.ours) if (piece.type.canMove) send(piece);
        for (Piece piece : board.ours) if (piece.doing == Piece.IDLE && piece.type.canMove) command(piece);
        return actions;
    }

    private void takeOrders() {
        economy.count();
        if (lookout.due()) orders.read(look.apply(lookout.look()));
    }

    private boolean forceReady() {
        for (UnitType type : board.table.getUnitTypes())
            if (orders.force[type.ID] > 0 && economy.home[type.ID] < economy.kept(type) + orders.force[type.ID])
                return false;
        return true;
    }

    /** Sends the force, and any soldiers beyond the guard. Those nearest the enemy go. */
    private void sendForce() {
        List<Piece> ready = new ArrayList<>(board.ours);
        ready.removeIf(piece -> !piece.type.canMove || piece.role != Piece.Role.HOME);
        ready.sort(Comparator.comparingInt(piece -> ground.fromEnemy[piece.cell]));
        for (Piece piece : ready) {
            int id = piece.type.ID;
            if (economy.home[id] <= economy.kept(piece.type) || piece.type.canHarvest && orders.force[id] == 0) continue;
            economy.home[id]--;
            send(piece);
        }
        lookout.attacks++;
    }

    private void send(Piece piece) {
        piece.role = Piece.Role.SENT;
        if (firstAttack < 0) firstAttack = board.now;
    }

    private void command(Piece piece) {
        Fight.Act duty = switch (piece.role) {
            case HARVEST -> economy.harvest(piece);
            case BUILD -> economy.build(piece);
            case HOME -> guard(piece);
            case SENT -> hunt(piece, board.foes);
        };
        Fight.Act act = fight.choose(piece, duty);
        boolean heldUp = act != duty || act == Fight.Act.WAIT && piece.role != Piece.Role.HOME;
        if (!heldUp || act.doing() == TYPE_ATTACK_LOCATION) piece.lastHeaded = board.now;
        if (act.doing() == TYPE_PRODUCE) economy.startBuilding(piece);
        else if (act != Fight.Act.WAIT) board.order(piece, act.doing(), act.target());
        else if (piece.role == Piece.Role.HOME && !fight.threatened(piece, 1)) board.rest(piece, NAP);
    }

    private Fight.Act guard(Piece piece) {
        int radius = ground.steps(orders.radius);
        List<Piece> intruders = new ArrayList<>();
        for (Piece foe : board.foes) if (ground.fromHome[foe.cell] <= radius) intruders.add(foe);
        if (!intruders.isEmpty()) return hunt(piece, intruders);
        int[] places = ground.places(ground.steps(orders.rally));
        int room = 2 * economy.guards; // twice the places that are needed, so that there is a way through
        if (places[piece.cell] < room) return Fight.Act.WAIT;
        return Fight.Act.move(paths.step(piece, cell -> places[cell] < room && board.free(cell)));
    }

    /** A step towards the nearest cell from which one of these foes can be struck. */
    private Fight.Act hunt(Piece piece, List<Piece> foes) {
        boolean[] goal = new boolean[board.size];
        int[] reach = board.reach(piece.type);
        for (Piece foe : foes)
            for (int offset : reach) {
                int from = foe.bound(board.now), cell = from + offset;
                if (cell >= 0 && cell < board.size && board.reaches(piece.type, cell, from)) goal[cell] = true;
            }
        return goal[piece.cell] ? Fight.Act.WAIT : Fight.Act.move(paths.step(piece, cell -> goal[cell]));
    }
}
