/* Linked into a generator that seeds from something which cannot be made to follow DUIPAI_SEED, such as an address.
 * Whatever it seeds with is replaced. */
#include <stdlib.h>

unsigned duipai_fresh_seed(void) {
    static unsigned taken;
    const char *seed = getenv("DUIPAI_SEED");
    return (seed ? atoi(seed) : 0) + taken++ * 0x9e3779b9u;
}

void __real_srand(unsigned);

__attribute__((constructor)) static void seed_rand(void) { __real_srand(duipai_fresh_seed()); }

void __wrap_srand(unsigned seed) { (void)seed, seed_rand(); }
void __wrap_srandom(unsigned seed) { (void)seed, seed_rand(); }
