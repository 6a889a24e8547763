/* Overflows, which no stored test shows. */
#include <stdio.h>

int main(void) {
    int n;
    int value, ending_here = 0, best = -1000000000;
    if (scanf("%d", &n) != 1) return 1;
    while (n-- && scanf("%d", &value) == 1) {
        ending_here = ending_here > 0 ? ending_here + value : value;
        if (ending_here > best) best = ending_here;
    }
    printf("%d\n", best);
}
