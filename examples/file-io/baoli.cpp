// How many primes are at most n.
#include <cstdio>

int main() {
    freopen("prime.in", "r", stdin);
    freopen("prime.ans", "w", stdout);
    int n, primes = 0;
    scanf("%d", &n);
    for (int number = 2; number <= n; number++) {
        int divisor = 2;
        while (number % divisor) divisor++;
        primes += divisor == number;
    }
    printf("%d\n", primes);
}
