/* Linked into the instrumented copy of a generator: records its draws, or replays edited ones.
 * See src/toolchain/tape.rs for the two files. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Enough to see past the shim's own frames and a helper such as rnd(l, r). */
#define FRAMES 6
#define MAX_LANES 4096
/* A lane that has run out gives its simplest value this often, then noise, so that rejection loops end. */
#define SIMPLE_DRAWS 16

struct draw {
    long long lane, value, low, high;
};

struct lane {
    long long name, *values;
    size_t count, next;
};

static struct lane lanes[MAX_LANES];
static struct draw *made;
static size_t made_count, max_draws = (size_t)1 << 24;
static int started, replaying;
/* While set, draws pass through: the library is working out what a distribution would have given. */
int duipai_paused;

/* Makes room for one more item, doubling when the count is a power of two. */
static void *grown(void *items, size_t count, size_t size) {
    if (count & (count - 1)) return items;
    items = realloc(items, (count ? 2 * count : 1) * size);
    if (!items) _Exit(1);
    return items;
}

static struct lane *find_lane(long long name) {
    for (size_t probe = 0; probe < MAX_LANES; probe++) {
        struct lane *lane = &lanes[(name + probe) % MAX_LANES];
        if (!lane->name) lane->name = name;
        if (lane->name == name) return lane;
    }
    _Exit(1);
}

static void save(void) {
    FILE *file = fopen(".duipai-made", "w");
    if (!file) return;
    for (struct draw *draw = made; draw < made + made_count; draw++)
        fprintf(file, "%lld %lld %lld %lld\n", draw->lane, draw->value, draw->low, draw->high);
    fclose(file);
}

static void start(void) {
    char mode[8] = "";
    long long name, value;
    FILE *file = fopen(".duipai-given", "r");
    started = 1;
    atexit(save);
    if (!file) return;
    replaying = fscanf(file, "%7s", mode) == 1 && !strcmp(mode, "replay");
    if (replaying) max_draws = 20000;
    while (fscanf(file, "%lld %lld", &name, &value) == 2) {
        struct lane *lane = find_lane(name);
        lane->values = grown(lane->values, lane->count, sizeof value);
        lane->values[lane->count++] = value;
        max_draws += 4;
    }
    fclose(file);
}

#ifdef _WIN32
unsigned short __stdcall RtlCaptureStackBackTrace(unsigned long, unsigned long, void **, unsigned long *);

static size_t callers(void **addresses) { return RtlCaptureStackBackTrace(1, FRAMES, addresses, NULL); }
#else
extern void *__libc_stack_end;

/* Follows frame pointers for as long as they stay on the stack. An unwinder would cost more than the generator. */
__attribute__((noinline)) static size_t callers(void **addresses) {
    size_t count = 0;
    void **below = __builtin_frame_address(0), **frame = below[0];
    for (; count < FRAMES && frame > below && frame + 2 < (void **)__libc_stack_end; below = frame, frame = frame[0])
        addresses[count++] = frame[1];
    return count;
}
#endif

/* Names the place in the generator that is drawing, the same in every run. */
static long long call_site(void) {
    void *addresses[FRAMES];
    uint64_t hash = 0;
    for (size_t at = 0, count = callers(addresses); at < count; at++) {
        intptr_t offset = (char *)addresses[at] - (char *)call_site;
        /* Anything further away is in a library, which moves from run to run. */
        if (offset < -(1 << 24) || offset > 1 << 24) break;
        hash = (hash ^ (uint64_t)offset) * 0x9e3779b97f4a7c15;
    }
    return (long long)(hash >> 2) | 1;
}

static long long replayed(struct lane *lane, long long low, long long high) {
    static uint64_t noise;
    size_t at = lane->next++;
    if (at < lane->count) return lane->values[at];
    if (at < lane->count + SIMPLE_DRAWS) return 0;
    noise = noise * 6364136223846793005 + 1442695040888963407;
    uint64_t width = (uint64_t)high - (uint64_t)low + 1, word = noise ^ noise >> 29;
    return (long long)((uint64_t)low + (width ? word % width : word));
}

/* A draw in low..high, where `natural` is what the generator would have got by itself. */
long long duipai_draw(long long low, long long high, long long natural) {
    if (duipai_paused || low > high) return natural;
    if (!started) start();
    if (made_count == max_draws) _Exit(1);
    struct draw draw = {call_site(), natural, low, high};
    if (replaying) draw.value = replayed(find_lane(draw.lane), low, high);
    draw.value = draw.value < low ? low : draw.value > high ? high : draw.value;
    made = grown(made, made_count, sizeof draw);
    made[made_count++] = draw;
    return draw.value;
}

/* A draw in [0, 1). */
double duipai_fraction(double natural) {
    const double steps = 9007199254740992.0;
    long long step = (long long)(natural * steps), drawn = duipai_draw(0, (long long)steps - 1, step);
    return drawn == step ? natural : drawn / steps;
}

/* The raw draws that no remainder has claimed yet, the latest last, each with what the generator was given. */
static struct raw {
    size_t place;
    unsigned long long given;
} raw[4];
static size_t raw_count;

/* Some engines never give 0. On the tape they may, since a remainder can be 0. */
unsigned long long duipai_raw(unsigned long long low, unsigned long long high, unsigned long long natural) {
    if (duipai_paused) return natural;
    int all_bits = high > INT64_MAX;
    unsigned long long drawn = duipai_draw(all_bits ? INT64_MIN : 0, all_bits ? INT64_MAX : (long long)high, natural);
    if (raw_count == 4) memmove(raw, raw + 1, --raw_count * sizeof *raw);
    raw[raw_count] = (struct raw){made_count - 1, drawn < low ? low : drawn};
    return raw[raw_count++].given;
}

/* `left % modulus` is being computed. If the left is a raw draw, that draw was really one below the modulus.
 * Says whether the remainder is to be 0. */
int duipai_remainder(unsigned long long left, long long modulus) {
    for (size_t at = raw_count; modulus > 0 && at--;) {
        if (raw[at].given != left) continue;
        struct draw *draw = &made[raw[at].place];
        if (modulus - 1 <= draw->high)
            *draw = (struct draw){draw->lane, (unsigned long long)draw->value % modulus, 0, modulus - 1};
        raw_count = at;
        return draw->value == 0;
    }
    return 0;
}

/* For C, where the rewriter has seen that the left side is the latest draw. */
void duipai_modulus(long long modulus) {
    if (raw_count) duipai_remainder(raw[raw_count - 1].given, modulus);
}

int __real_rand(void);
int __wrap_rand(void) {
    static int most;
    /* This does the work of short_rand.c too, since a function can be wrapped only once. */
    if (!most) most = getenv("DUIPAI_SHORT_RAND") ? 0x7fff : RAND_MAX;
    return duipai_raw(0, most, __real_rand() & most);
}

#ifndef _WIN32
long __real_random(void);
long __wrap_random(void) { return duipai_raw(0, 0x7fffffff, __real_random()); }
#endif
