package ai.abstraction.pathfinding;

import java.util.*;
import rts.*;
import rts.units.Unit;

/**
 * The engine's path search, with the same answers. mayari asks one question hundreds of times in a cycle, and asks for
 * the way to every foe that it cannot reach. This remembers answers, and where a search failed, what is within reach.
 */
public final class QuickPathFinding extends AStarPathFinding {
    private record Question(int start, int target, int range) {}

    private final Map<Question, Optional<UnitAction>> answers = new HashMap<>();
    private final Map<Integer, int[]> withinReach = new HashMap<>();
    private GameState game;
    private int cycle;
    private List<Integer> reserved;

    @Override
    public UnitAction findPathToPositionInRange(Unit unit, int target, int range, GameState state, ResourceUsage usage) {
        List<Integer> used = usage == null ? List.of() : usage.getPositionsUsed();
        if (state != game || state.getTime() != cycle || !used.equals(reserved)) forget(state, used);
        Question question = new Question(unit.getPosition(state.getPhysicalGameState()), target, range);
        UnitAction step = answers.computeIfAbsent(question, asked -> search(unit, asked, usage)).orElse(null);
        assert Objects.equals(step, super.findPathToPositionInRange(unit, target, range, state, usage));
        return step == null ? null : new UnitAction(step);
    }

    private void forget(GameState state, List<Integer> used) {
        game = state;
        cycle = state.getTime();
        reserved = new ArrayList<>(used);
        answers.clear();
        withinReach.clear();
    }

    private Optional<UnitAction> search(Unit unit, Question asked, ResourceUsage usage) {
        int[] cells = withinReach.get(asked.start);
        if (cells != null && !anyInRange(cells, asked)) return Optional.empty();
        UnitAction step = super.findPathToPositionInRange(unit, asked.target, asked.range, game, usage);
        if (step == null && cells == null) withinReach.put(asked.start, flood(asked.start));
        return Optional.ofNullable(step);
    }

    private boolean anyInRange(int[] cells, Question asked) {
        int width = game.getPhysicalGameState().getWidth();
        for (int cell : cells) {
            int across = cell % width - asked.target % width, down = cell / width - asked.target / width;
            if (across * across + down * down <= asked.range * asked.range) return true;
        }
        return false;
    }

    private int[] flood(int start) {
        int width = game.getPhysicalGameState().getWidth(), height = game.getPhysicalGameState().getHeight();
        boolean[] shut = new boolean[width * height];
        for (int cell : reserved) shut[cell] = true;
        int[] cells = new int[shut.length];
        int count = 0;
        shut[cells[count++] = start] = true;
        for (int next = 0; next < count; next++)
            for (int side = 0; side < 4; side++) {
                int x = cells[next] % width + UnitAction.DIRECTION_OFFSET_X[side];
                int y = cells[next] / width + UnitAction.DIRECTION_OFFSET_Y[side];
                if (x < 0 || x >= width || y < 0 || y >= height || shut[y * width + x] || !game.free(x, y)) continue;
                shut[cells[count++] = y * width + x] = true;
            }
        return Arrays.copyOf(cells, count);
    }
}
