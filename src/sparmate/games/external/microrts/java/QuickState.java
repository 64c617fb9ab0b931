import static rts.UnitAction.*;

import java.util.Arrays;
import rts.*;
import rts.units.*;

/**
 * The engine's state, with the same answers. For each cell that a bot's path search asks about, the engine goes
 * through every unit, which took most of the time of a match. This looks the cell up. It also keeps the sum of what
 * the orders under way use, for which mayari asks thousands of times in a cycle.
 */
final class QuickState extends GameState {
    private final int width, height;
    private final boolean[] taken;
    private boolean known;
    private ResourceUsage usage;

    QuickState(PhysicalGameState map, UnitTypeTable table) {
        super(map, table);
        width = map.getWidth();
        height = map.getHeight();
        taken = new boolean[width * height];
    }

    @Override
    public boolean free(int x, int y) {
        if (!inside(x, y)) return super.free(x, y);
        if (!known) survey();
        return !taken[y * width + x] && getPhysicalGameState().getTerrain(x, y) == PhysicalGameState.TERRAIN_NONE;
    }

    @Override
    public ResourceUsage getResourceUsage() {
        if (usage == null) usage = new QuickUsage(super.getResourceUsage());
        return usage.clone(); // callers add to it
    }

    @Override
    public boolean issue(PlayerAction actions) {
        boolean issued = super.issue(actions);
        forget();
        return issued;
    }

    @Override
    public boolean cycle() {
        boolean over = super.cycle();
        forget();
        return over;
    }

    private void forget() {
        known = false;
        usage = null;
    }

    /** A cell is taken by a unit on it, and by a move or a production into it. */
    private void survey() {
        Arrays.fill(taken, false);
        for (Unit unit : getUnits()) take(unit.getX(), unit.getY());
        for (UnitActionAssignment order : getUnitActions().values()) {
            int type = order.action.getType(), side = order.action.getDirection();
            if ((type == TYPE_MOVE || type == TYPE_PRODUCE) && side >= DIRECTION_UP && side <= DIRECTION_LEFT)
                take(order.unit.getX() + DIRECTION_OFFSET_X[side], order.unit.getY() + DIRECTION_OFFSET_Y[side]);
        }
        known = true;
    }

    private void take(int x, int y) {
        if (inside(x, y)) taken[y * width + x] = true;
    }

    private boolean inside(int x, int y) {
        return x >= 0 && x < width && y >= 0 && y < height;
    }
}
