import java.util.Random;

/** The dice and the moves of Hundred. */
public class Utils {
    private static final Random RANDOM = new Random();

    /** Throws one die. */
    public static int roll() {
        return RANDOM.nextInt(6) + 1;
    }

    /** The square on which a move ends. */
    public static int move(int position, int movement) {
        int square = position + movement;
        if (square > 100) return square - 100;
        if (square % 10 == 5) return square + 5;
        if (square % 13 == 0) return square - 2 * movement;
        return square;
    }
}
