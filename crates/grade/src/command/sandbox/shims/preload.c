/* Has rand() and random() take their numbers from the grader, and skips sleeps. It is preloaded into every process. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <execinfo.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define WORD 0x80000000u
#define OWN_FRAMES 2
#define CALLERS 6
#define REAL(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))

static void tell(const char *message) {
    static int terminal = -1;
    if (terminal < 0) terminal = open(getenv("DICERACE_TERMINAL"), O_WRONLY | O_NOCTTY | O_CLOEXEC);
    fflush(stdout);
    dprintf(terminal, "\x1e%s\x1f", message);
}

static __attribute__((noinline)) unsigned draw(unsigned count) {
    static int replies = -1;
    void *frames[OWN_FRAMES + CALLERS];
    char message[256];
    int depth = backtrace(frames, OWN_FRAMES + CALLERS), length = sprintf(message, "%u", count);
    for (int frame = OWN_FRAMES; frame < depth; frame++) {
        /* Addresses differ from run to run, but their offsets in a file do not. */
        Dl_info file;
        if (!dladdr(frames[frame], &file)) continue;
        length += sprintf(message + length, " %tx", (char *)frames[frame] - (char *)file.dli_fbase);
    }
    if (replies < 0) replies = open(getenv("DICERACE_DRAWS"), O_RDONLY | O_CLOEXEC);
    tell(message);
    unsigned char bytes[4];
    if (read(replies, bytes, 4) != 4) _exit(1);
    return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (unsigned)bytes[3] << 24;
}

unsigned dicerace_draw(unsigned count) { return draw(count); }
int rand(void) { return draw(WORD); }
long random(void) { return draw(WORD); }
long lrand48(void) { return draw(WORD); }
double drand48(void) { return (draw(WORD) + 0.5) / WORD; }
void srand(unsigned seed) { tell("seed"); }
void srandom(unsigned seed) { tell("seed"); }

/* A shorter sleep is a runtime's own, and a longer one is a program that has stopped. */
static int is_pause(const struct timespec *time) {
    return time->tv_sec <= 30 && (time->tv_sec > 0 || time->tv_nsec >= 5000000);
}

int nanosleep(const struct timespec *time, struct timespec *left) {
    return is_pause(time) ? 0 : REAL(nanosleep)(time, left);
}

int clock_nanosleep(clockid_t clock, int flags, const struct timespec *time, struct timespec *left) {
    return flags == 0 && is_pause(time) ? 0 : REAL(clock_nanosleep)(clock, flags, time, left);
}

unsigned sleep(unsigned seconds) { return nanosleep(&(struct timespec){seconds, 0}, NULL) ? seconds : 0; }
int usleep(useconds_t time) { return nanosleep(&(struct timespec){time / 1000000, time % 1000000 * 1000}, NULL); }

/* Beginners also pause by watching the clock, so it gains a millisecond each time that it is read. */
static long readings;
clock_t clock(void) { return REAL(clock)() + readings++ * (CLOCKS_PER_SEC / 1000); }

time_t time(time_t *copy) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    now.tv_sec += readings++ / 1000;
    return copy ? *copy = now.tv_sec : now.tv_sec;
}

/* Starting a shell to clear the screen would take longer than the rest of a move. */
int system(const char *command) {
    int clears = command && (strcasecmp(command, "cls") == 0 || strcmp(command, "clear") == 0);
    return clears ? 0 : REAL(system)(command);
}
