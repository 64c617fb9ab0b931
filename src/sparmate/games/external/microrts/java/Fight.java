import static rts.UnitAction.*;

import java.util.*;
import rts.units.UnitType;

/**
 * Chooses the action of a unit near the enemy, by playing each option out for a few moves.
 *
 * <p>Timing decides fights in microRTS. An action cannot be called off, a unit stays on its old cell until its
 * move ends, and a blow hits whoever is on the cell when it lands. So a unit that arrives beside one that has
 * just begun a move strikes it for free, and two that meet idle strike each other.
 */
final class Fight {
    /** An action: a UnitAction type, and the cell that it is aimed at. */
    record Act(int doing, int target) {
        static final Act WAIT = new Act(TYPE_NONE, Board.NOWHERE);

        static Act move(int cell) {
            return cell == Board.NOWHERE ? WAIT : new Act(TYPE_MOVE, cell);
        }
    }

    private static final int ALARM = 3; // steps beyond striking range at which a unit starts to think
    private static final int SCENE = 6; // steps within which others take part
    private static final int CROWD = 14; // the most that do
    private static final int SETTLED = 25; // cycles without a move after which a foe is taken to stand guard
    private static final double HASTE = 0.005; // what a blow loses in worth with each cycle

    private final Board board;
    private final Orders orders;
    private final List<Piece> scene = new ArrayList<>();
    private Piece[] cast = {};
    private int now;

    Fight(Board board, Orders orders) {
        this.orders = orders;
        this.board = board;
    }

    boolean threatened(Piece piece, int margin) {
        for (Piece foe : board.foes) {
            int range = Math.max(piece.type.attackRange, foe.type.attackRange);
            int gap = board.distance(piece.cell, foe.bound(board.now));
            if (foe.type.canAttack && gap <= range + ALARM + margin) return true;
        }
        return false;
    }

    /** What a unit should do, given what its job asks for. */
    Act choose(Piece piece, Act duty) {
        now = board.now;
        boolean threatened = threatened(piece, 0);
        if (!threatened && duty.doing != TYPE_MOVE && duty != Act.WAIT) return duty;
        gather(piece);
        Piece victim = victim(piece);
        Act strike = victim == null ? null : new Act(TYPE_ATTACK_LOCATION, victim.cell);
        if (strike != null && (victim.type.canAttack || !threatened)) return strike;
        if (!threatened) return duty;
        return best(piece, strike != null ? strike : duty);
    }

    private Act best(Piece piece, Act duty) {
        Act best = duty;
        double bonus = orders.daring + (duty == Act.WAIT ? 0 : orders.impatience * (now - piece.lastHeaded));
        double most = worth(piece, duty, piece.labours() || duty == Act.WAIT) + bonus;
        Piece nearest = nearest(piece);
        int gap = nearest == null ? 0 : board.distance(piece.cell, nearest.bound(now));
        for (int side = -1; side < 4; side++) {
            int cell = side < 0 ? piece.cell : piece.cell + board.sides[side];
            Act act = side < 0 ? Act.WAIT : Act.move(cell);
            if (act.equals(duty) || side >= 0 && !board.free(cell)) continue;
            double worth = worth(piece, act, nearest == null || board.distance(cell, nearest.bound(now)) >= gap);
            if (worth > most) {
                most = worth;
                best = act;
            }
        }
        return best;
    }

    /** Picks who takes part: the nearest pieces of both sides. */
    private void gather(Piece piece) {
        scene.clear();
        for (Piece other : board.foes) if (board.distance(piece.cell, other.cell) <= SCENE + 1) scene.add(other);
        for (Piece other : board.ours) if (board.distance(piece.cell, other.cell) <= SCENE) scene.add(other);
        if (scene.size() > CROWD) {
            scene.sort(Comparator.comparingInt(other -> board.distance(piece.cell, other.cell)));
            scene.subList(CROWD, scene.size()).clear();
        }
        cast = scene.toArray(new Piece[0]);
    }

    /** The outcome of an action, against foes that rush on and against foes that are as careful as we are. */
    private double worth(Piece piece, Act act, boolean holds) {
        double rash = playOut(piece, act, holds, false), wary = playOut(piece, act, holds, true);
        return (1 - orders.caution) * rash + orders.caution * wary;
    }

    private double playOut(Piece piece, Act act, boolean holds, boolean waryFoes) {
        for (Piece other : cast) {
            other.keep();
            other.holds = other.labours() || other.foe && waryFoes && now - other.lastMoved > SETTLED;
        }
        piece.holds = holds;
        board.begin(piece, act.doing, act.target, now, duration(piece.type, act.doing));
        double score = 0;
        while (now <= board.now + orders.foresight) {
            now = decideAll(waryFoes);
            if (now <= board.now + orders.foresight) score += finishAll() * (1 - HASTE * (now - board.now));
        }
        now = board.now;
        for (Piece other : cast) board.lift(other);
        for (Piece other : cast) {
            other.restore();
            board.place(other);
        }
        return score;
    }

    private int duration(UnitType type, int doing) {
        return switch (doing) {
            case TYPE_NONE -> 1;
            case TYPE_ATTACK_LOCATION -> type.attackTime;
            case TYPE_HARVEST -> type.harvestTime;
            case TYPE_PRODUCE -> orders.foresight + 1;
            default -> type.moveTime;
        };
    }

    /** Lets every idle unit act. Returns the next cycle at which there is something new to answer. */
    private int decideAll(boolean waryFoes) {
        int next = Integer.MAX_VALUE;
        boolean waiting = false, setOff = false;
        for (Piece piece : cast) {
            if (piece.hp <= 0 || !piece.type.canAttack) continue;
            if (piece.doing == Piece.IDLE) decide(piece, piece.ours || waryFoes);
            if (piece.doing == Piece.IDLE) waiting = true;
            else next = Math.min(next, piece.until);
            setOff |= piece.moving() && piece.started == now;
        }
        return waiting && setOff ? now + 1 : next;
    }

    private void decide(Piece piece, boolean wary) {
        Piece victim = victim(piece), foe = nearest(piece);
        if (victim != null && (victim.type.canAttack || foe == null || !foe.type.canAttack || !wary)) {
            strike(piece, victim);
            return;
        }
        if (foe == null) return;
        int goal = wary ? foe.bound(now) : foe.cell, steps = board.stepsToReach(piece.type, piece.cell, goal);
        if (steps == 0) return;
        boolean coming = foe.moving() && foe.started < now;
        boolean ambush = coming && steps == 1 && foe.type.attackRange >= piece.type.attackRange;
        if (piece.holds ? ambush : !(wary && coming && steps == 2 && waitsFor(piece, foe))) approach(piece, goal);
        else if (victim != null) strike(piece, victim);
    }

    /** Whether to let a foe come on: a step now would leave us meeting it idle, and not just as it sets off. */
    private boolean waitsFor(Piece piece, Piece foe) {
        boolean closing = board.distance(piece.cell, foe.target) < board.distance(piece.cell, foe.cell);
        return closing && foe.type.attackRange <= piece.type.attackRange;
    }

    private void strike(Piece piece, Piece victim) {
        board.begin(piece, TYPE_ATTACK_LOCATION, victim.cell, now, piece.type.attackTime);
    }

    private void approach(Piece piece, int goal) {
        int best = Board.NOWHERE, least = board.squared(piece.cell, goal);
        for (int side : board.sides) {
            int cell = piece.cell + side, gap = board.squared(cell, goal);
            if (gap < least && board.free(cell)) {
                least = gap;
                best = cell;
            }
        }
        if (best != Board.NOWHERE) board.begin(piece, TYPE_MOVE, best, now, piece.type.moveTime);
    }

    /** Ends the actions that are due, and returns the gain. One who dies in this cycle still lands a blow. */
    private double finishAll() {
        for (Piece piece : cast) {
            if (piece.until != now || piece.hp <= 0) continue;
            if (!piece.type.canAttack || piece.doing == TYPE_ATTACK_LOCATION) continue;
            board.lift(piece);
            if (piece.moving()) piece.cell = piece.target;
            piece.doing = Piece.IDLE;
            board.place(piece);
        }
        double gain = 0;
        for (Piece piece : cast)
            if (piece.until == now && piece.doing == TYPE_ATTACK_LOCATION) gain += land(piece);
        for (Piece piece : cast) if (piece.hp <= 0) piece.doing = Piece.IDLE;
        return gain;
    }

    private double land(Piece piece) {
        piece.doing = Piece.IDLE;
        Piece victim = board.at[piece.target];
        if (victim == null || !scene.contains(victim)) return 0;
        UnitType type = victim.type;
        int damage = Math.min(victim.hp, piece.type.minDamage);
        victim.hp -= damage;
        if (victim.hp == 0) board.lift(victim);
        // Half of a unit's worth lies in its hit points and half in its life, since a wounded one hits as hard.
        double share = (damage / (double) type.hp + (victim.hp == 0 ? 1 : 0)) / 2;
        double price = (type.cost + type.produceTime / 100.0) * (type.canAttack ? 1 : orders.raze);
        return (victim.ours ? -share : share) * price;
    }

    /** The foe to strike: one that will still be there and is not doomed, with most menace for each blow. */
    private Piece victim(Piece piece) {
        Piece best = null;
        double most = 0;
        for (Piece foe : cast) {
            if (foe.ours == piece.ours || foe.hp <= 0 || !board.reaches(piece.type, piece.cell, foe.cell)) continue;
            if (!foe.staysUntil(now + piece.type.attackTime)) continue;
            int left = foe.hp - incoming(foe);
            if (left <= 0) continue;
            int blows = (left + piece.type.minDamage - 1) / piece.type.minDamage;
            double urgency = (foe.type.canAttack ? foe.type.minDamage + foe.type.attackRange : 0.01) / blows;
            if (urgency > most) {
                most = urgency;
                best = foe;
            }
        }
        return best;
    }

    private int incoming(Piece foe) {
        int damage = 0;
        for (Piece piece : cast)
            if (piece.doing == TYPE_ATTACK_LOCATION && piece.target == foe.cell && foe.staysUntil(piece.until))
                damage += piece.type.minDamage;
        return damage;
    }

    /** The nearest foe, where a building counts as two steps further off. */
    private Piece nearest(Piece piece) {
        Piece best = null;
        int least = Paths.FAR;
        for (Piece foe : cast) {
            if (foe.ours == piece.ours || foe.hp <= 0) continue;
            int gap = board.distance(piece.cell, foe.bound(now)) + (foe.type.canAttack ? 0 : 2);
            if (gap < least) {
                least = gap;
                best = foe;
            }
        }
        return best;
    }
}
