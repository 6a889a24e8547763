/* Takes every tree for a path. */
#include <stdio.h>

int main(void) {
    long long weight, total = 0;
    scanf("%*d");
    while (scanf("%*d %*d %lld", &weight) == 1) total += weight;
    printf("%lld\n", total);
}
