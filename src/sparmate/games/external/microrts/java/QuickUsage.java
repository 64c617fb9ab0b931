package rts;

import java.util.ArrayList;

/** What some orders use. mayari copies it for every path search, and the engine's own is a linked list. */
public final class QuickUsage extends ResourceUsage {
    public QuickUsage(ResourceUsage other) {
        positionsUsed = new ArrayList<>(other.positionsUsed);
        resourcesUsed = other.resourcesUsed.clone();
    }

    @Override
    public ResourceUsage clone() {
        return new QuickUsage(this);
    }
}
