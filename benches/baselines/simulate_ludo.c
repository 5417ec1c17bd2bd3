// Baseline: the built-in Ludo for four players who always move the token furthest ahead, written for that game alone.
// cc -O3 -march=native simulate_ludo.c && ./a.out GAMES
#include "die.h"

enum { SEATS = 4, TOKENS = 4, LAST_SHARED = 51, RING = 52, GOAL = 57 };

static int is_open(int square) { return square <= LAST_SHARED && square % 13 != 1 && square % 13 != 9; }
static int place(int seat, int square) { return (square - 1 + 13 * seat) % RING; }

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    Rng rng = SEED;
    uint64_t games = strtoull(argv[1], 0, 10), turns = 0, first_wins = 0;
    for (uint64_t game = 0; game < games; game++) {
        uint8_t square[SEATS][TOKENS] = {0}, on[RING][SEATS] = {0}, home[SEATS] = {0};
        for (int seat = 0, sixes = 0;;) {
            int throw = below(&rng, 6) + 1, best = -1, again = throw == 6 && sixes < 2;
            sixes = throw == 6 ? sixes + 1 : 0;
            for (int token = 0; token < TOKENS && sixes < 3; token++) {
                int from = square[seat][token], can = from ? from + throw <= GOAL : throw == 6;
                if (best >= 0 && from <= square[seat][best]) continue;
                for (int over = from + 1; can && from && over <= from + throw; over++)
                    for (int rival = 0; is_open(over) && rival < SEATS; rival++)
                        can &= rival == seat || on[place(seat, over)][rival] < 2;
                if (can) best = token;
            }
            if (best >= 0) {
                int from = square[seat][best], to = square[seat][best] = from ? from + throw : 1;
                if (from && from <= LAST_SHARED) on[place(seat, from)][seat]--;
                if (to <= LAST_SHARED) on[place(seat, to)][seat]++;
                for (int rival = 0; is_open(to) && rival < SEATS; rival++) {
                    if (rival == seat || !on[place(seat, to)][rival]) continue;
                    on[place(seat, to)][rival] = 0, again = 1;
                    for (uint8_t *at = square[rival]; at < square[rival] + TOKENS; at++)
                        if (*at && *at <= LAST_SHARED && place(rival, *at) == place(seat, to)) *at = 0;
                }
                again |= to == GOAL;
                if (to == GOAL && ++home[seat] == TOKENS) { turns++, first_wins += seat == 0; break; }
            }
            if (!again) turns++, sixes = 0, seat = (seat + 1) % SEATS;
        }
    }
    printf("{\"turns\": {\"total\": %" PRIu64 ", \"mean\": %.5f}, \"first_wins\": %.5f}\n", turns,
           (double)turns / games, (double)first_wins / games);
}
