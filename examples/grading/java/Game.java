import java.util.Scanner;

/** The dialogue of Hundred. */
public class Game {
    public static void main(String[] args) {
        int position = 0;
        while (position != 100) {
            System.out.println("You are now at position " + position);
            int choice = ask();
            if (choice == 0) break;
            int movement = choice == 1 ? 1 : Utils.roll() + Utils.roll();
            int next = Utils.move(position, movement);
            if (choice != 1) {
                System.out.println("You rolled " + movement + " and moved " + (next - position) + " spaces");
            }
            position = next;
        }
        if (position == 100) System.out.println("You won");
        System.out.println("Bye");
    }

    /** Opens a new Scanner for each read, as many beginners do. */
    private static int ask() {
        System.out.println("What do you want to do?");
        System.out.println("0 to exit");
        System.out.println("1 to move 1 space,");
        System.out.println("2 to roll");
        return new Scanner(System.in).nextInt();
    }
}
