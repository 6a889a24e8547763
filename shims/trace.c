/* Records which blocks of a traced program run, and how near its comparisons come to equality.
 * See src/toolchain/trace.rs for the file, and src/toolchain/languages/cpp/traced.rs for who calls this. */
#include <limits.h>
#include <stdio.h>
#include <string.h>

#define MAX_SITES 16384

/* In the order of first use, so that a short run touches few pages. */
static struct visit {
    long long site, hits, equal, left, right;
    unsigned long long entered_from;
} visits[MAX_SITES];
static unsigned short place_of[MAX_SITES];
static size_t count;

static struct visit *visit(int site) {
    /* Threads may race here, which can spoil a count but must not overrun the table. */
    size_t place = place_of[site];
    if (!place) {
        place = place_of[site] = ++count % MAX_SITES;
        visits[place].site = site;
    }
    visits[place].hits++;
    return &visits[place];
}

static unsigned long long distance(long long left, long long right) {
    return left < right ? (unsigned long long)right - left : (unsigned long long)left - right;
}

void duipai_ignore(void) {}

void duipai_block(int site) {
    static int previous;
    visit(site)->entered_from |= 1ULL << previous % 64;
    previous = site;
}

void duipai_compare(int site, long long left, long long right) {
    struct visit *seen = visit(site);
    if (left == right) {
        seen->equal++;
    } else if (seen->left == seen->right || distance(left, right) < distance(seen->left, seen->right)) {
        seen->left = left;
        seen->right = right;
    }
}

/* Its rank among all doubles. */
static long long rank(double value) {
    long long bits;
    memcpy(&bits, &value, sizeof bits);
    return bits < 0 ? LLONG_MIN - bits : bits;
}

void duipai_compare_reals(int site, double left, double right) { duipai_compare(site, rank(left), rank(right)); }

__attribute__((destructor(101))) static void save(void) {
    FILE *file = fopen(".duipai-trace", "wb");
    if (!file) return;
    fwrite(visits + 1, sizeof *visits, count % MAX_SITES, file);
    fclose(file);
}
