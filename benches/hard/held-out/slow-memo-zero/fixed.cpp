#include <cstdio>
#include <vector>
using namespace std;
const int MOD = 1000000007;
vector<int> g[100005];
int n, m, dp[100005];
bool seen[100005];
int go(int u) {
    if (u == n) return 1;
    if (seen[u]) return dp[u];
    seen[u] = true;
    int s = 0;
    for (int v : g[u]) s = (s + go(v)) % MOD;
    return dp[u] = s;
}
int main() {
    scanf("%d %d", &n, &m);
    while (m--) {
        int u, v;
        scanf("%d %d", &u, &v);
        g[u].push_back(v);
    }
    printf("%d\n", go(1));
}
