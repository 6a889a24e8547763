#include <algorithm>
#include <cstdio>
using namespace std;
int n, m, adj[14];
int take(int v, int left) {
    left &= ~(adj[v] | 1 << v);
    int best = 0;
    for (int u = v + 1; u < n; u++) if (left >> u & 1) best = max(best, take(u, left));
    return 1 + best;
}
int main() {
    scanf("%d %d", &n, &m);
    for (int a, b; m--;) {
        scanf("%d %d", &a, &b);
        a--; b--;
        adj[a] |= 1 << b; adj[b] |= 1 << a;
    }
    int best = 0;
    for (int v = 0; v < n; v++) best = max(best, take(v, (1 << n) - 1));
    printf("%d\n", best);
}
