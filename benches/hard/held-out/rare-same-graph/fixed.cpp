#include <cstdio>
int n, m, p[9];
bool g[2][9][9], used[9];
bool place(int v) {
    if (v > n) return true;
    for (int w = 1; w <= n; w++) {
        bool ok = !used[w];
        for (int u = 1; u < v; u++) if (g[0][u][v] != g[1][p[u]][w]) ok = false;
        if (!ok) continue;
        used[w] = true; p[v] = w;
        if (place(v + 1)) return true;
        used[w] = false;
    }
    return false;
}
int main() {
    scanf("%d %d", &n, &m);
    for (auto &h : g)
        for (int i = 0, a, b; i < m; i++) { scanf("%d %d", &a, &b); h[a][b] = h[b][a] = true; }
    puts(place(1) ? "Yes" : "No");
}
