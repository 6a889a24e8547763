// Every distance, by Floyd and Warshall.
#include <algorithm>
#include <cstdio>

long long far[101][101], longest;

int main() {
    int n, u, v, w;
    scanf("%d", &n);
    for (u = 1; u <= n; u++)
        for (v = 1; v <= n; v++) far[u][v] = u == v ? 0 : 1e18;
    while (scanf("%d %d %d", &u, &v, &w) == 3) far[u][v] = far[v][u] = w;
    for (int via = 1; via <= n; via++)
        for (u = 1; u <= n; u++)
            for (v = 1; v <= n; v++) far[u][v] = std::min(far[u][v], far[u][via] + far[via][v]);
    for (u = 1; u <= n; u++) longest = std::max(longest, *std::max_element(far[u] + 1, far[u] + n + 1));
    printf("%lld\n", longest);
}
