// A sieve that stops one step early.
#include <cstdio>

bool composite[1000001];

int main() {
    freopen("prime.in", "r", stdin);
    freopen("prime.out", "w", stdout);
    int n, primes = 0;
    scanf("%d", &n);
    for (int factor = 2; factor * factor < n; factor++)
        for (int multiple = factor * factor; multiple <= n; multiple += factor) composite[multiple] = true;
    for (int number = 2; number <= n; number++) primes += !composite[number];
    printf("%d\n", primes);
}
