import java.util.*;
import java.util.function.IntPredicate;
import java.util.function.Predicate;

/** Breadth-first searches on a board. */
final class Paths {
    static final int FAR = 1 << 20;

    private static final int DETOUR = 2; // extra steps that beat waiting for a cell to clear
    private static final int JAM = 25; // cycles of waiting after which any way is better

    private final Board board;
    private final int[] queue, visit, first, length;
    private int search;

    Paths(Board board) {
        this.board = board;
        queue = new int[board.size];
        visit = new int[board.size];
        first = new int[board.size];
        length = new int[board.size];
    }

    /** Steps from each cell to the nearest source, round walls, mines and buildings; FAR if there is no way. */
    int[] field(List<Integer> sources) {
        int[] steps = new int[board.size];
        Arrays.fill(steps, FAR);
        int tail = 0;
        for (int source : sources) steps[queue[tail++] = source] = 0;
        for (int head = 0; head < tail; head++)
            for (int side : board.sides) {
                int next = queue[head] + side;
                if (steps[next] != FAR || board.wall[next]) continue;
                steps[next] = steps[queue[head]] + 1;
                if (board.ground(next)) queue[tail++] = next;
            }
        return steps;
    }

    /** The neighbour of a cell that holds a wanted piece, or NOWHERE. */
    int beside(int cell, Predicate<Piece> wanted) {
        for (int side : board.sides)
            if (board.at[cell + side] != null && wanted.test(board.at[cell + side])) return cell + side;
        return Board.NOWHERE;
    }

    boolean touches(int cell, IntPredicate wanted) {
        for (int side : board.sides) if (wanted.test(cell + side)) return true;
        return false;
    }

    /** The free cell to step on towards the nearest goal, or NOWHERE to wait. */
    int step(Piece piece, IntPredicate goal) {
        int turn = board.chance.nextInt(4); // the seed picks among equally short ways
        int end = search(piece, goal, turn, false, FAR);
        if (end == Board.NOWHERE) return Board.NOWHERE;
        int direct = first[end], shortest = length[end];
        boolean jammed = board.now - Math.max(piece.lastMoved, piece.lastHeaded) > JAM;
        // Two who both walk round each other would dance for ever, so a friend on the move is waited for.
        Piece blocker = board.at[direct] != null ? board.at[direct] : board.claim[direct];
        int slack = blocker != null && blocker.ours && blocker.moving() ? 0 : DETOUR;
        end = search(piece, goal, turn, true, jammed ? FAR : shortest + slack);
        if (end != Board.NOWHERE) return first[end];
        if (board.free(direct)) return direct;
        int aside = piece.cell + board.sides[turn];
        return jammed && board.free(aside) ? aside : Board.NOWHERE;
    }

    /** The nearest goal within `longest`. A polite search starts on a free cell and goes round friends who stand. */
    private int search(Piece piece, IntPredicate goal, int turn, boolean polite, int longest) {
        visit[piece.cell] = ++search;
        int tail = 0;
        for (int side = 0; side < 4; side++) {
            int next = piece.cell + board.sides[(side + turn) % 4];
            if (polite ? board.free(next) : board.ground(next)) tail = enter(tail, next, next, 1);
        }
        for (int head = 0; head < tail && length[queue[head]] <= longest; head++) {
            int cell = queue[head];
            if (goal.test(cell)) return cell;
            for (int side : board.sides) {
                int next = cell + side;
                if (visit[next] == search || !board.ground(next)) continue;
                Piece there = board.at[next];
                if (polite && there != null && there.ours && !there.moving()) continue;
                tail = enter(tail, next, first[cell], length[cell] + 1);
            }
        }
        return Board.NOWHERE;
    }

    private int enter(int tail, int cell, int firstStep, int steps) {
        visit[cell] = search;
        first[cell] = firstStep;
        length[cell] = steps;
        queue[tail] = cell;
        return tail + 1;
    }
}
