import static rts.UnitAction.*;

import rts.units.Unit;
import rts.units.UnitType;

/** A unit as one side sees it: where it is, and what it is doing until when. */
final class Piece {
    /** What one of our mobile units is for. */
    enum Role { HOME, HARVEST, BUILD, SENT }

    static final int IDLE = -1;

    final Unit unit;
    final UnitType type;
    final boolean ours;
    final boolean foe;
    Role role = Role.HOME;
    int cell, hp;
    int doing = IDLE; // a UnitAction type
    int target; // the cell that the action is aimed at
    int started, until;
    int lastMoved; // when its latest move began
    int lastHeaded; // when it last did as its job asks
    boolean holds; // in a look-ahead, it stands its ground instead of closing in

    private int keptCell, keptHp, keptDoing, keptTarget, keptStarted, keptUntil;

    Piece(Unit unit, int seat) {
        this.unit = unit;
        type = unit.getType();
        ours = unit.getPlayer() == seat;
        foe = !ours && unit.getPlayer() >= 0;
    }

    boolean moving() {
        return doing == TYPE_MOVE;
    }

    /** Whether a blow that lands at this time finds it on its cell. A move that ends in that cycle goes first. */
    boolean staysUntil(int time) {
        return !moving() || until > time;
    }

    /** Where it is bound, as far as the other side can know: orders of one cycle are given blind. */
    int bound(int now) {
        return moving() && started < now ? target : cell;
    }

    /** Whether it is busy with the economy. A foe's job is not known, but its load shows. */
    boolean labours() {
        return ours ? role == Role.HARVEST || role == Role.BUILD : unit.getResources() > 0 || doing == TYPE_HARVEST;
    }

    boolean building() {
        return !type.canMove && !type.isResource;
    }

    void keep() {
        keptCell = cell;
        keptHp = hp;
        keptDoing = doing;
        keptTarget = target;
        keptStarted = started;
        keptUntil = until;
    }

    void restore() {
        cell = keptCell;
        hp = keptHp;
        doing = keptDoing;
        target = keptTarget;
        started = keptStarted;
        until = keptUntil;
    }
}
