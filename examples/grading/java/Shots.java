import java.util.Random;

/** Shots and Lattes for three players, in its own words. It plays by itself. */
public class Shots {
    private static final int GOAL = 35;

    public static void main(String[] args) {
        Random random = new Random();
        int[] squares = new int[3];
        for (int player = 0; ; player = (player + 1) % squares.length) {
            int thrown = random.nextInt(6) + 1;
            int to = serve(squares[player] + thrown);
            System.out.printf("Player %d rolled %d and moved from %d to %d%n", player + 1, thrown, squares[player], to);
            squares[player] = to;
            if (to >= GOAL) {
                System.out.println("Player " + (player + 1) + " wins!");
                return;
            }
        }
    }

    private static int serve(int square) {
        if (square >= GOAL) return square;
        if (square % 10 == 0) return square - 5;
        if (square % 7 == 0) return square + 5;
        return square;
    }
}
