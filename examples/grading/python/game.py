"""Hundred. Python holds its output back when that is a pipe, and this does nothing about it."""
import random
import sys

MENU = "What do you want to do?\n0 to exit\n1 to move 1 space,\n2 to roll"


def move(position, movement):
    """The square on which a move ends. The token stops on 0."""
    square = position + movement
    if square > 100:
        return square - 100
    if square % 10 == 5:
        return square + 5
    if square % 13 == 0:
        return max(0, square - 2 * movement)
    return square


def main():
    position = 0
    while position != 100:
        print(f"You are now at position {position}\n{MENU}")
        choice = int(sys.stdin.readline())
        if choice == 0:
            break
        movement = 1 if choice == 1 else random.randint(1, 6) + random.randint(1, 6)
        start, position = position, move(position, movement)
        if choice != 1:
            print(f"You rolled {movement} and moved {position - start} spaces")
    else:
        print("You won")
    print("Bye")


if __name__ == "__main__":
    main()
