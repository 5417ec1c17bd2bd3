/* Calls the functions of one file as the grader asks, and answers each request with one line. */
#include <stdio.h>
#include <string.h>

#define main dicerace_their_main
#include "MODULE"
#undef main

#define DICERACE_FUNCTION(name, count, call) \
    if (!strcmp(verb, "list")) printf("\n@dicerace@+function|" #name "|" #count "|n|" #name "\n"); \
    if (!strcmp(verb, "call") && !strcmp(called, #name)) result = call;

int main(void) {
    char request[256];
    while (fgets(request, sizeof request, stdin)) {
        char verb[16] = "", called[128] = "";
        int first = 0, second = 0;
        long result = 0;
        if (sscanf(request, "%15s %127s %d %d", verb, called, &first, &second) < 2) continue;
        FUNCTIONS
        printf("\n@dicerace@=%ld\n", result);
        fflush(stdout);
    }
    return 0;
}
