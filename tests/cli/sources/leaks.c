/* Each probe says whether it finds the mark that it left in an earlier case, and leaves it again. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <fenv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#define MARK 0x5eed1e55
#define MANY (1 << 24)

static int zeroed[MANY], given[1 << 18] = {1};
static _Thread_local int in_tls;

static int marked(volatile int *place) {
    int was = *place == MARK;
    *place = MARK;
    return was;
}

/* Different inputs touch different pages, and some touch many. */
static int spread(int *array, int length, int key) {
    int found = 0, count = key % 50 ? 3 : 5000;
    for (int at = 0; at < count; at++) found |= marked(&array[1 + (key % 16 * 5000 + at) * 1031L % (length - 1)]);
    return found;
}

__attribute__((noinline)) static int on_the_stack(int depth) {
    volatile int frame[depth];
    return marked(frame);
}

static int on_the_heap(void) {
    int found = 0;
    for (int block = 0; block < 8; block++) found |= marked((int *)malloc(100000) + 999);
    return found | marked((int *)realloc(malloc(1 << 20), 1 << 23) + 999);
}

static int in_a_mapping(void) {
    void *wanted = (void *)0x300000000000;
    return mmap(wanted, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != wanted;
}

static int in_the_processor(void) {
    int was = fegetround() != FE_TONEAREST || fetestexcept(FE_DIVBYZERO);
    fesetround(FE_UPWARD);
    feraiseexcept(FE_DIVBYZERO);
    return was;
}

static int in_the_library(void) {
    int was = getenv("LEFT") || rand() != 1804289383;
    setenv("LEFT", "1", 1);
    return was;
}

static int in_descriptors(int key) {
    if (key % 3) return fcntl(9, F_GETFD) != -1;
    int was = fcntl(9, F_GETFD) != -1 || access("left", F_OK) == 0;
    dup2(open("left", O_WRONLY | O_CREAT, 0600), 9);
    close(0);
    return was;
}

/* Set up before the snapshot, as glibc does for the state of getrandom. */
static int *wiped;

static void map_wiped(int argc, char **argv, char **environment) {
    wiped = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise(wiped, 4096, MADV_WIPEONFORK);
    /* In a dynamic build, getenv does not work yet. */
    for (; *environment; environment++) {
        if (strstr(*environment, "DUIPAI_STREAMS=")) *wiped = MARK;
    }
}

__attribute__((section(".preinit_array"), used)) static void (*const early)(int, char **, char **) = map_wiped;

/* A thousand cases together take longer than this. */
static int on_the_clock(void) { return clock() > CLOCKS_PER_SEC / 10; }

static int has_leaked(int key) {
    return marked(&in_tls) | spread(zeroed, MANY, key) | marked(given + key % 256 * 1024 + 1) | (given[0]-- != 1) |
           on_the_stack(5000) | on_the_stack(1 << 21) | on_the_heap() | in_a_mapping() | in_the_processor() |
           in_the_library() | in_descriptors(key) | on_the_clock() | marked(wiped);
}
