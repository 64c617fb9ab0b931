import com.eclipsesource.json.*;
import java.util.*;
import rts.units.UnitType;

/** Writes one side's observation, and knows when a look is due. */
final class Lookout {
    private static final int PAUSE = 40; // cycles between looks while nothing new is built and no force leaves
    private static final double CYCLES_A_SECOND = 10;
    private static final int INTRUDING = 30; // percent of the way between the sides

    int attacks;

    private final Board board;
    private final Ground ground;
    private final Economy economy;
    private final Orders orders;
    private int lookedAt = -PAUSE;
    private List<Integer> news;
    private Set<Piece> given; // the buildings of the map

    Lookout(Board board, Ground ground, Economy economy, Orders orders) {
        this.board = board;
        this.ground = ground;
        this.economy = economy;
        this.orders = orders;
    }

    /** A script waits for buildings and forces, so those are told at once. */
    boolean due() {
        return board.now >= lookedAt + PAUSE || !news().equals(news);
    }

    JsonObject look() {
        if (given == null) given = new HashSet<>(board.ours);
        lookedAt = board.now;
        news = news();
        JsonObject seen = new JsonObject()
            .add("time", board.now / CYCLES_A_SECOND)
            .add("map.size", board.side)
            .add("map.distance", ground.span)
            .add("map.open", ground.open())
            .add("my.mines", ground.ownMines)
            .add("my.money", board.money)
            .add("their.money", board.theirMoney())
            .add("my.attacks", attacks);
        addCounts(seen);
        addWorth(seen, "my.", board.ours, ground.fromHome, ground.fromEnemy);
        addWorth(seen, "their.", board.foes, ground.fromEnemy, ground.fromHome);
        return seen;
    }

    private List<Integer> news() {
        int base = economy.base.ID, barracks = economy.barracks.ID;
        int[] standing = economy.standing, coming = economy.coming;
        return List.of(attacks, standing[base], coming[base], standing[barracks], coming[barracks]);
    }

    private void addCounts(JsonObject seen) {
        int[] theirs = new int[economy.standing.length];
        for (Piece foe : board.foes) theirs[foe.type.ID]++;
        for (UnitType type : board.table.getUnitTypes()) {
            if (type.isResource) continue;
            String name = Match.name(type);
            int harvesters = type.canHarvest ? orders.workers : 0;
            seen.add("my." + name, type == economy.base ? newBases() : economy.standing[type.ID]);
            seen.add("their." + name, theirs[type.ID]);
            if (type.canMove) seen.add("home." + name, Math.max(0, economy.home[type.ID] - harvesters));
            else seen.add("coming." + name, economy.coming[type.ID]);
        }
        int standing = economy.standing[economy.barracks.ID], begun = standing + economy.coming[economy.barracks.ID];
        int annexes = Math.max(0, standing - 1);
        seen.add("my.annex", annexes).add("coming.annex", Math.max(0, begun - 1) - annexes);
    }

    /** The map's own are left out, or `build base` would find its work done. */
    private int newBases() {
        int count = 0;
        for (Piece piece : board.ours) if (piece.type == economy.base && !given.contains(piece)) count++;
        return count;
    }

    /** Prices of a side's units: all of them, those in its own half, and those at the other side's door. */
    private void addWorth(JsonObject seen, String owner, List<Piece> side, int[] fromOwn, int[] fromOther) {
        int army = 0, home = 0, intruders = 0;
        for (Piece piece : side) {
            if (!piece.type.canMove) continue;
            army += piece.type.cost;
            if (fromOwn[piece.cell] <= fromOther[piece.cell]) home += piece.type.cost;
            if (fromOther[piece.cell] <= ground.steps(INTRUDING)) intruders += piece.type.cost;
        }
        seen.add(owner + "army", army).add(owner + "home", home).add(owner + "intruders", intruders);
    }
}
