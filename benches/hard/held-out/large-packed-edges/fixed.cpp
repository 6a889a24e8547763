#include <bits/stdc++.h>
using namespace std;
const int S = 18;
int a[200005], b[200005], fa[100005];
int find(int x) {
    while (fa[x] != x) x = fa[x] = fa[fa[x]];
    return x;
}
int main() {
    int n, m;
    scanf("%d %d", &n, &m);
    iota(fa, fa + n + 1, 0);
    vector<long long> e(m);
    for (int i = 0; i < m; i++) {
        long long c;
        scanf("%d %d %lld", a + i, b + i, &c);
        e[i] = c << S | i;
    }
    sort(e.begin(), e.end());
    long long total = 0;
    for (long long k : e) {
        int i = k & ((1 << S) - 1), x = find(a[i]), y = find(b[i]);
        if (x != y) fa[x] = y, total += k >> S, n--;
    }
    if (n > 1) puts("IMPOSSIBLE");
    else printf("%lld\n", total);
}
