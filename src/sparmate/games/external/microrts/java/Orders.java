import com.eclipsesource.json.*;
import java.util.*;
import rts.units.*;

/** What the last look asked for. Counts are indexed by the id of a unit type. game.py declares the knobs. */
final class Orders {
    private static final int FIRST_WORKERS = 2;

    int workers, miners, militia, alert, spare, foresight;
    int radius, rally; // in percent of the way to the enemy, so that a script suits maps of any size
    double daring, caution, raze, impatience;
    String site;
    boolean barracks, base; // whether one more is to be put up
    boolean mustering, hold;
    boolean warlike; // whether any look has asked for an attack
    final int[] guard, force, lastForce;

    private final UnitTypeTable table;

    Orders(UnitTypeTable table) {
        this.table = table;
        guard = new int[table.getUnitTypes().size()];
        force = new int[guard.length];
        lastForce = new int[guard.length];
    }

    void read(JsonObject message) {
        readKnobs(message.get("settings").asObject());
        barracks = base = mustering = hold = false;
        Arrays.fill(guard, 0);
        Arrays.fill(force, 0);
        for (JsonValue value : message.get("genes").asArray()) {
            JsonArray items = value.asObject().get("items").asArray();
            switch (value.asObject().get("verb").asString()) {
                case "hold" -> hold = true;
                case "defend" -> count(items, guard);
                case "build" -> {
                    if (name(items.get(0)).equals("base")) base = true;
                    else barracks = true;
                }
                case "attack" -> {
                    count(items, force);
                    count(items, lastForce);
                    mustering = warlike = true;
                }
                default -> {} // a knob
            }
        }
    }

    private void readKnobs(JsonObject knobs) {
        workers = knobs.getInt("workers", FIRST_WORKERS);
        miners = knobs.get("miners").asInt();
        militia = knobs.get("militia").asInt();
        alert = knobs.get("alert").asInt();
        spare = knobs.get("spare").asInt();
        radius = knobs.get("guard").asInt();
        rally = knobs.get("rally").asInt();
        daring = knobs.get("daring").asInt() / 100.0;
        caution = knobs.get("caution").asInt() / 100.0;
        raze = knobs.get("raze").asInt() / 100.0;
        foresight = knobs.get("foresight").asInt();
        impatience = knobs.get("impatience").asInt() / 10_000.0;
        site = knobs.get("site").asString();
    }

    private void count(JsonArray items, int[] counts) {
        Arrays.fill(counts, 0);
        for (JsonValue item : items)
            for (UnitType type : table.getUnitTypes())
                if (type.name.equalsIgnoreCase(name(item))) counts[type.ID] = item.asObject().get("number").asInt();
    }

    private static String name(JsonValue item) {
        return item.asObject().get("name").asString();
    }
}
