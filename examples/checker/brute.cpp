#include <cstdio>

int main() {
    static long long n, k, a[200001];
    scanf("%lld %lld", &n, &k);
    for (int second = 1; second <= n; second++) {
        scanf("%lld", &a[second]);
        for (int first = 1; first < second; first++)
            if (a[first] + a[second] == k) return printf("%d %d\n", first, second), 0;
    }
    puts("-1");
}
