import ai.core.AI;
import com.eclipsesource.json.*;
import java.lang.management.ManagementFactory;
import java.util.*;
import java.util.function.Function;
import rts.*;
import rts.units.*;

/** Plays one match, and keeps its score. A unit or building is worth its price in points. */
final class Match {
    private static final int FIRST_THOUGHTS = 1000; // milliseconds that the competition gives a bot to study the map

    /** One seat: who plays it, and what it has done. */
    private static final class Seat {
        AI bot;
        Commander commander;
        int destroyed, built;
        long thought, slowest; // CPU nanoseconds, in all and in one cycle
        final Map<String, Integer> made = new TreeMap<>();
        final JsonArray steps = new JsonArray();

        JsonArray points() {
            return new JsonArray().add(destroyed).add(built);
        }
    }

    private final JsonObject request;
    private final GameState game;
    private final Seat[] seats = {new Seat(), new Seat()};
    private final Function<JsonObject, JsonObject> ask;
    private final boolean detail;
    private List<Unit> living;
    private int mobile;

    /** `ask` sends a message to Sparmate and returns its answer. */
    Match(JsonObject request, GameState game, Function<JsonObject, JsonObject> ask) {
        this.request = request;
        this.game = game;
        this.ask = ask;
        detail = request.getBoolean("detail", false);
        living = new ArrayList<>(game.getUnits());
        for (Unit unit : living) if (unit.getType().canMove) mobile++;
    }

    JsonObject play(Map<String, String> bots, int limit) throws Exception {
        for (int seat = 0; seat < 2; seat++) fill(seat, bots);
        long unitCycles = 0;
        boolean over = false;
        while (!over && game.getTime() < limit) {
            PlayerAction first = timed(0), second = timed(1); // both decide before either is heard
            if (!first.isEmpty()) game.issueSafe(first);
            if (!second.isEmpty()) game.issueSafe(second);
            over = game.cycle();
            score();
            unitCycles += mobile;
        }
        for (int seat = 0; seat < 2; seat++) close(seat);
        return message("result")
            .add("winner", game.winner() < 0 ? Json.NULL : Json.value(game.winner()))
            .add("cycles", game.getTime())
            .add("timed_out", !over)
            .add("mean_units", unitCycles / (double) game.getTime())
            .add("players", new JsonArray().add(tally(seats[0])).add(tally(seats[1])));
    }

    private void fill(int seat, Map<String, String> bots) throws Exception {
        JsonObject player = request.get("players").asArray().get(seat).asObject();
        UnitTypeTable table = game.getUnitTypeTable();
        if (player.get("bot") != null) {
            seats[seat].bot = bot(player.get("bot").asString(), bots, table);
            seats[seat].bot.preGameAnalysis(game, FIRST_THOUGHTS);
            return;
        }
        // Chance follows the side and not the seat, so that changing seats mirrors a match.
        int side = player.get("side").asString().equals("a") ? 0 : 1;
        long seed = new SplittableRandom(2 * request.get("seed").asLong() + side).nextLong();
        seats[seat].commander = new Commander(game, seat, seed, observation -> look(seat, observation));
    }

    /** The name of a user's own bot is JAR:CLASS. */
    private static AI bot(String name, Map<String, String> bots, UnitTypeTable table) throws Exception {
        Class<?> kind = Class.forName(bots.getOrDefault(name, name.substring(name.lastIndexOf(':') + 1)));
        try {
            return (AI) kind.getConstructor(UnitTypeTable.class).newInstance(table);
        } catch (NoSuchMethodException | ClassCastException unfit) {
            String cure = "extend ai.core.AI, and have a public constructor that takes a UnitTypeTable";
            throw new IllegalArgumentException(kind.getName() + " is no bot: it must " + cure);
        }
    }

    private JsonObject look(int seat, JsonObject observation) {
        JsonObject orders = ask.apply(message("look").add("seat", seat).add("observation", observation));
        JsonArray states = orders.get("states").asArray();
        while (detail && seats[seat].steps.size() < states.size())
            noteStep(seat, states.get(seats[seat].steps.size()).asString());
        return orders;
    }

    private void close(int seat) throws Exception {
        Seat done = seats[seat];
        if (done.bot != null) done.bot.gameOver(game.winner());
        if (detail) System.err.println("seat " + seat + " thought for " + done.thought + " ns, at most " + done.slowest);
    }

    /** Reading the clock is too dear for every match. */
    private PlayerAction timed(int seat) throws Exception {
        if (!detail || !game.canExecuteAnyAction(seat)) return orders(seat);
        long before = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
        PlayerAction orders = orders(seat);
        long taken = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - before;
        seats[seat].thought += taken;
        seats[seat].slowest = Math.max(seats[seat].slowest, taken);
        return orders;
    }

    private PlayerAction orders(int seat) throws Exception {
        if (seats[seat].bot != null) return seats[seat].bot.getAction(seat, game);
        return game.canExecuteAnyAction(seat) ? seats[seat].commander.act() : new PlayerAction();
    }

    /** The engine appends new units to its list, so its length and its last unit show any change. */
    private void score() {
        List<Unit> units = game.getUnits();
        int last = units.size() - 1;
        if (units.size() == living.size() && units.get(last) == living.get(last)) return;
        for (Unit unit : living)
            if (unit.getPlayer() >= 0 && unit.getHitPoints() <= 0)
                seats[1 - unit.getPlayer()].destroyed += unit.getCost();
        mobile = 0;
        for (Unit unit : units) {
            if (unit.getType().canMove) mobile++;
            if (living.contains(unit)) continue;
            seats[unit.getPlayer()].built += unit.getCost();
            seats[unit.getPlayer()].made.merge(name(unit.getType()), 1, Integer::sum);
        }
        living = new ArrayList<>(units);
    }

    private void noteStep(int seat, String state) {
        seats[seat].steps.add(new JsonObject()
            .add("state", state)
            .add("cycle", game.getTime())
            .add("own", seats[seat].points())
            .add("other", seats[1 - seat].points())
            .add("seen", seen(seat)));
    }

    private JsonObject seen(int seat) {
        Map<String, Integer> counts = new TreeMap<>();
        for (Unit unit : game.getUnits()) if (unit.getPlayer() == 1 - seat) counts.merge(name(unit.getType()), 1, Integer::sum);
        return object(counts);
    }

    private JsonObject tally(Seat seat) {
        JsonObject tally = new JsonObject().add("points", seat.points()).add("made", object(seat.made));
        if (seat.commander == null) return tally;
        if (seat.commander.firstAttack >= 0) tally.add("first_attack", seat.commander.firstAttack);
        return tally.add("steps", seat.steps);
    }

    private JsonObject message(String kind) {
        return new JsonObject().add("sparmate", kind).add("id", request.get("id"));
    }

    static String name(UnitType type) {
        return type.name.toLowerCase(Locale.ROOT);
    }

    private static JsonObject object(Map<String, Integer> counts) {
        JsonObject object = new JsonObject();
        counts.forEach(object::add);
        return object;
    }
}
