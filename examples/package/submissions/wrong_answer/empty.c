/* Takes the empty segment when all values are negative. */
#include <stdio.h>

int main(void) {
    int n;
    long long value, ending_here = 0, best = 0;
    if (scanf("%d", &n) != 1) return 1;
    while (n-- && scanf("%lld", &value) == 1) {
        ending_here = ending_here > 0 ? ending_here + value : value;
        if (ending_here > best) best = ending_here;
    }
    printf("%lld\n", best);
}
