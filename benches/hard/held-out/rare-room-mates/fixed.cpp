#include <bits/stdc++.h>
using namespace std;
int n, m;
vector<vector<int>> g;
vector<int> mate, vis;
bool augment(int root) {
    vector<int> from(n + 1), base(n + 1), q = {root};
    iota(base.begin(), base.end(), 0);
    vis[root] = 1;
    for (size_t h = 0; h < q.size(); h++) {
        int u = q[h];
        for (int v : g[u]) {
            if (base[u] == base[v] || mate[u] == v) continue;
            if (v == root || (mate[v] && from[mate[v]])) {
                vector<bool> up(n + 1), in(n + 1);
                for (int a = base[u];; a = base[from[mate[a]]]) {
                    up[a] = true;
                    if (!mate[a]) break;
                }
                int top = base[v];
                while (!up[top]) top = base[from[mate[top]]];
                auto mark = [&](int a, int child) {
                    while (base[a] != top) {
                        in[base[a]] = in[base[mate[a]]] = true;
                        from[a] = child; child = mate[a]; a = from[child];
                    }
                };
                mark(u, v); mark(v, u);
                for (int i = 1; i <= n; i++)
                    if (in[base[i]]) {
                        base[i] = top;
                        if (!vis[i]) vis[i] = 1, q.push_back(i);
                    }
            } else if (!from[v]) {
                from[v] = u;
                if (!mate[v]) {
                    while (v) {
                        int a = from[v], next = mate[a];
                        mate[a] = v; mate[v] = a; v = next;
                    }
                    return true;
                }
                vis[mate[v]] = 1; q.push_back(mate[v]);
            }
        }
    }
    return false;
}
int main() {
    scanf("%d %d", &n, &m);
    g.assign(n + 1, {});
    mate.assign(n + 1, 0);
    while (m--) {
        int u, v;
        scanf("%d %d", &u, &v);
        g[u].push_back(v); g[v].push_back(u);
    }
    // People with few friends choose, and are chosen, first.
    auto fewer = [](int a, int b) { return g[a].size() < g[b].size(); };
    vector<int> order(n);
    iota(order.begin(), order.end(), 1);
    stable_sort(order.begin(), order.end(), fewer);
    for (auto &friends : g) stable_sort(friends.begin(), friends.end(), fewer);
    int ans = 0;
    for (int u : order)
        if (!mate[u]) {
            vis.assign(n + 1, 0);
            ans += augment(u);
        }
    printf("%d\n", ans);
}
