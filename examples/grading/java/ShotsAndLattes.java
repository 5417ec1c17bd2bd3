import java.util.Arrays;
import java.util.Random;

/** Shots and Lattes as its assignment asks for it: a class, with no main. */
public class ShotsAndLattes {
    private static final int GOAL = 35;
    private static final int SIDES = 6;
    private static final int SHOT_EVERY = 10;
    private static final int SHOT_BACK = 5;
    private static final int LATTE_EVERY = 7;
    private static final int LATTE_FORWARD = 5;

    private final Random random = new Random();
    private int[] squares;
    private int turn;

    public ShotsAndLattes(int players) {
        squares = new int[players];
    }

    public int getLocation(int player) {
        return squares[player];
    }

    public void movePlayer(int player, int spaces) {
        int square = squares[player] + spaces;
        if (square % SHOT_EVERY == 0 && square < GOAL) square -= SHOT_BACK;
        else if (square % LATTE_EVERY == 0 && square < GOAL) square += LATTE_FORWARD;
        squares[player] = square;
    }

    public void movePlayer(int player) {
        movePlayer(player, random.nextInt(SIDES) + 1);
    }

    public void makeMove() {
        movePlayer(turn);
        turn = (turn + 1) % squares.length;
    }

    public void playOneGame() {
        Arrays.fill(squares, 0);
        turn = 0;
        while (Arrays.stream(squares).allMatch(square -> square < GOAL)) makeMove();
    }
}
