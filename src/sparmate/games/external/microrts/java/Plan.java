import com.eclipsesource.json.*;
import java.util.*;
import java.util.function.Function;
import rts.units.*;

/** Runs a script's genes in order, and holds what they ask for. Counts are indexed by the id of a unit type. */
final class Plan {
    int workers = 2;
    int radius = 25, rally = 15; // in percent of the way to the enemy, so that a script suits maps of any size
    int militia = 4;
    String site = "back";
    final int[] buildings, guard, force;
    private final int[] lastForce;
    int activated;

    private final UnitTypeTable table;
    private final Function<String, JsonObject> tactics; // told each state that is entered; null when none is left
    private final Deque<JsonObject> genes = new ArrayDeque<>();
    private String nextState;
    private JsonObject lastAttack;
    private UnitType awaited; // the building that the script waits for
    private boolean mustering;

    Plan(UnitTypeTable table, String start, Function<String, JsonObject> tactics) {
        this.table = table;
        this.tactics = tactics;
        nextState = start;
        int types = table.getUnitTypes().size();
        buildings = new int[types];
        guard = new int[types];
        force = new int[types];
        lastForce = new int[types];
    }

    /** Starts genes until one has to wait. After the last one, the last attack repeats. */
    void advance(int[] standing) {
        while (!mustering && (awaited == null || standing[awaited.ID] >= buildings[awaited.ID])) {
            awaited = null;
            if (!genes.isEmpty()) {
                activated++;
                start(genes.poll(), standing);
            } else if (nextState != null) {
                enter();
            } else {
                if (lastAttack != null) start(lastAttack, standing);
                return;
            }
        }
    }

    boolean mustering() {
        return mustering;
    }

    /** The units of a type to train ahead with spare money, while a building goes up or the last attack repeats. */
    int ahead(UnitType type) {
        return awaited != null || genes.isEmpty() && nextState == null ? lastForce[type.ID] : 0;
    }

    void forceLeft() {
        mustering = false;
        Arrays.fill(force, 0);
    }

    /** Whether an attack has started or may still come. */
    boolean warlike() {
        if (lastAttack != null || nextState != null) return true;
        return genes.stream().anyMatch(gene -> verb(gene).equals("attack"));
    }

    private void enter() {
        JsonObject tactic = tactics.apply(nextState);
        nextState = tactic == null || tactic.get("next").isNull() ? null : tactic.get("next").asString();
        if (tactic != null) for (JsonValue gene : tactic.get("genes").asArray()) genes.add(gene.asObject());
    }

    private void start(JsonObject gene, int[] standing) {
        JsonObject item = gene.get("items").asArray().get(0).asObject();
        switch (verb(gene)) {
            case "workers" -> workers = item.get("number").asInt();
            case "guard" -> radius = item.get("number").asInt();
            case "rally" -> rally = item.get("number").asInt();
            case "militia" -> militia = item.get("number").asInt();
            case "site" -> site = item.get("name").asString();
            case "defend" -> count(gene, guard);
            case "build" -> {
                awaited = type(item);
                boolean first = item.get("name").asString().equals("barracks"); // a map may have supplied it
                int have = Math.max(buildings[awaited.ID], standing[awaited.ID]);
                buildings[awaited.ID] = first ? Math.max(have, 1) : have + 1;
            }
            case "attack" -> {
                count(lastAttack = gene, force);
                count(gene, lastForce);
                mustering = true;
            }
            default -> throw new IllegalArgumentException("unknown gene " + gene);
        }
    }

    private static String verb(JsonObject gene) {
        return gene.get("verb").asString();
    }

    private void count(JsonObject gene, int[] counts) {
        Arrays.fill(counts, 0);
        for (JsonValue item : gene.get("items").asArray())
            counts[type(item.asObject()).ID] = item.asObject().get("number").asInt();
    }

    private UnitType type(JsonObject item) {
        String name = item.get("name").asString().replace("annex", "barracks");
        return table.getUnitType(Character.toUpperCase(name.charAt(0)) + name.substring(1));
    }
}
