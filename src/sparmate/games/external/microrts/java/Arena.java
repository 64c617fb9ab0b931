import static java.nio.charset.StandardCharsets.UTF_8;

import com.eclipsesource.json.*;
import java.io.*;
import java.nio.ByteBuffer;
import java.nio.file.*;
import java.util.*;
import org.jdom.Element;
import org.jdom.input.SAXBuilder;
import rts.*;
import rts.units.*;

/** Speaks Sparmate's engine protocol for microRTS. Arguments: the folder of maps, then NAME=CLASS for each bot. */
public final class Arena {
    /** A map's longer side, and the cycles that a match may last: 2025's limit on 16×16, and the earlier ones. */
    private static final int[][] LIMITS = {{8, 3000}, {16, 5000}, {24, 5000}, {32, 6000}, {64, 8000}};
    private static final int LONGEST = 12000;

    private final BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    private final PrintStream out = new PrintStream(new FileOutputStream(FileDescriptor.out), false, UTF_8);
    private final UnitTypeTable table = new UnitTypeTable(UnitTypeTable.VERSION_ORIGINAL_FINETUNED);
    private final Map<String, Path> files = new HashMap<>();
    private final Map<ByteBuffer, PhysicalGameState> maps = new HashMap<>();
    private final Map<String, String> bots = new HashMap<>();

    public static void main(String[] arguments) throws Exception {
        System.setOut(System.err); // bots print
        Arena arena = new Arena();
        try (var found = Files.walk(Path.of(arguments[0]))) {
            found.forEach(path -> arena.files.put(path.getFileName().toString(), path));
        }
        for (String bot : Arrays.copyOfRange(arguments, 1, arguments.length))
            arena.bots.put(bot.split("=")[0], bot.split("=")[1]);
        arena.send(new JsonObject().add("sparmate", "ready").add("protocol", 1));
        while (true) arena.send(arena.play(arena.receive()));
    }

    private JsonObject play(JsonObject request) throws Exception {
        PhysicalGameState map = map(request.get("map").asString());
        // What outlives a match and steers bots: the counter of unit ids, and the generators of shuffle() and coac.
        Unit.next_ID = 1 + map.getUnits().stream().mapToLong(Unit::getID).max().orElse(0);
        var shuffler = Collections.class.getDeclaredField("r");
        shuffler.setAccessible(true);
        shuffler.set(null, new Random(request.get("seed").asLong()));
        SeededRandomness.SEEDS.setSeed(request.get("seed").asLong());
        Match match = new Match(request, new QuickState(map.clone(), table), question -> {
            send(question);
            return receive();
        });
        return match.play(bots, limit(map));
    }

    /** One of microRTS's maps by name, or else a file. The engine's own loader would try a missing one as a URL. */
    private PhysicalGameState map(String name) throws Exception {
        byte[] text = Files.readAllBytes(files.containsKey(name + ".xml") ? files.get(name + ".xml") : Path.of(name));
        ByteBuffer content = ByteBuffer.wrap(text); // as the key, since a file may be edited between matches
        if (!maps.containsKey(content)) {
            SAXBuilder reader = new SAXBuilder();
            reader.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
            Element root = reader.build(new ByteArrayInputStream(text)).getRootElement();
            maps.put(content, PhysicalGameState.fromXML(root, table));
        }
        return maps.get(content);
    }

    private static int limit(PhysicalGameState map) {
        for (int[] limit : LIMITS) if (Math.max(map.getWidth(), map.getHeight()) <= limit[0]) return limit[1];
        return LONGEST;
    }

    private void send(JsonObject message) {
        out.println(message);
        out.flush();
    }

    private JsonObject receive() {
        try {
            String line = in.readLine();
            if (line == null) System.exit(0);
            return Json.parse(line).asObject();
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }
}
