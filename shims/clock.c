/* Linked into generators. Every clock and source of entropy that people seed from is made to follow DUIPAI_SEED,
 * so that such a generator gives a new input for each case, and the same one when the case is run again. */
#include <stdint.h>
#include <stdlib.h>
#include <sys/time.h>
#include <time.h>

/* Scrambled, and differently for each source, or `time(0) ^ getpid()` and `time(0) ^ seed` would be constant. */
static uint64_t derived(uint64_t source) {
    const char *seed = getenv("DUIPAI_SEED");
    uint64_t word = (seed ? strtoull(seed, NULL, 10) : 0) + source * 0x9e3779b97f4a7c15;
    word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9;
    word = (word ^ word >> 27) * 0x94d049bb133111eb;
    return word ^ word >> 31;
}

/* Each look at a clock takes a millisecond, so that a loop which waits for one ends. */
static int64_t elapsed_nanos(void) {
    static int64_t looks;
    return looks++ * 1000000;
}

static int64_t now_nanos(void) { return (int64_t)(derived(1) % 2000000000000000000) + elapsed_nanos(); }

time_t __wrap_time(time_t *copy) {
    time_t seconds = now_nanos() / 1000000000;
    if (copy) *copy = seconds;
    return seconds;
}

/* MinGW's name for time. */
time_t __wrap__time64(time_t *copy) { return __wrap_time(copy); }

clock_t __wrap_clock(void) { return (derived(2) % 100000000 + elapsed_nanos()) / (1000000000 / CLOCKS_PER_SEC); }

int __wrap_gettimeofday(struct timeval *now, void *zone) {
    int64_t nanos = now_nanos();
    (void)zone;
    now->tv_sec = nanos / 1000000000;
    now->tv_usec = nanos % 1000000000 / 1000;
    return 0;
}

int __wrap_clock_gettime(int which, struct timespec *now) {
    int64_t nanos = now_nanos();
    (void)which;
    now->tv_sec = nanos / 1000000000;
    now->tv_nsec = nanos % 1000000000;
    return 0;
}

int __wrap_getpid(void) { return 2 + derived(3) % 4000000; }

/* std::chrono::steady_clock::now and std::chrono::system_clock::now */
int64_t __wrap__ZNSt6chrono3_V212steady_clock3nowEv(void) { return now_nanos(); }
int64_t __wrap__ZNSt6chrono3_V212system_clock3nowEv(void) { return now_nanos(); }

/* What std::random_device calls for each value. */
unsigned __wrap__ZNSt13random_device9_M_getvalEv(void *device) {
    static uint64_t values;
    (void)device;
    return derived(4 + values++);
}
