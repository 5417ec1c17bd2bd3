/** Prints every move that Utils.move makes, for `dicerace grade hundred --table`. */
public class Harness {
    private static final int GOAL = 100;
    private static final int LONGEST_MOVE = 12;

    public static void main(String[] args) {
        // Printed only at the end, so that a crash cannot pass for a shorter table.
        StringBuilder table = new StringBuilder("from,move,to\n");
        for (int from = 0; from < GOAL; from++) {
            for (int move = 1; move <= LONGEST_MOVE; move++) {
                table.append(from + "," + move + "," + Utils.move(from, move) + "\n");
            }
        }
        System.out.print(table);
    }
}
