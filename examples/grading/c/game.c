/* Hundred. It never flushes, and it takes its seed from the clock, so that runs within a second throw alike. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static int roll(void) {
    return rand() % 6 + 1;
}

static int move(int position, int movement) {
    int square = position + movement;
    if (square > 100) return square - 100;
    if (square % 10 == 5) return square + 5;
    if (square % 13 == 0) return square - 2 * movement;
    return square;
}

int main(void) {
    srand((unsigned)time(NULL));
    int position = 0, choice;
    while (position != 100) {
        printf("You are now at position %d\n", position);
        puts("What do you want to do?\n0 to exit\n1 to move 1 space,\n2 to roll");
        if (scanf("%d", &choice) != 1 || choice == 0) break;
        int movement = choice == 1 ? 1 : roll() + roll();
        int next = move(position, movement);
        if (choice != 1) printf("You rolled %d and moved %d spaces\n", movement, next - position);
        position = next;
    }
    if (position == 100) puts("You won");
    puts("Bye");
    return 0;
}
