/* 42 means valid: n in 1..200000, then n values of magnitude up to 1e9. */
#include <stdio.h>

int main(void) {
    long long n, value;
    if (scanf("%lld", &n) != 1 || n < 1 || n > 200000) return 43;
    while (n--)
        if (scanf("%lld", &value) != 1 || value < -1000000000 || value > 1000000000) return 43;
    return scanf("%lld", &value) == EOF ? 42 : 43;
}
