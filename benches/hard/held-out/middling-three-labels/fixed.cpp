#include <bits/stdc++.h>
using namespace std;
const int K = 16;
vector<int> g[10005];
array<int, K> dfs(int u, int p) {
    array<int, K> f;
    iota(f.begin(), f.end(), 1);
    for (int v : g[u]) {
        if (v == p) continue;
        auto h = dfs(v, u);
        for (int c = 0; c < K; c++) {
            int best = INT_MAX;
            for (int d = 0; d < K; d++)
                if (d != c) best = min(best, h[d]);
            f[c] += best;
        }
    }
    return f;
}
int main() {
    int n;
    scanf("%d", &n);
    for (int i = 1; i < n; i++) {
        int u, v;
        scanf("%d %d", &u, &v);
        g[u].push_back(v);
        g[v].push_back(u);
    }
    auto f = dfs(1, 0);
    printf("%d\n", *min_element(f.begin(), f.end()));
}
