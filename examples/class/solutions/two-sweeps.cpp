// Right: the vertex furthest from anywhere is one end of a longest path.
#include <cstdio>
#include <vector>
using Reach = std::pair<long long, int>;

std::vector<Reach> edges[100001];

Reach furthest(int from, int parent) {
    Reach best{0, from};
    for (auto [weight, to] : edges[from]) {
        if (to == parent) continue;
        Reach below = furthest(to, from);
        best = std::max(best, {below.first + weight, below.second});
    }
    return best;
}

int main() {
    int u, v, w;
    scanf("%*d");
    while (scanf("%d %d %d", &u, &v, &w) == 3) edges[u].push_back({w, v}), edges[v].push_back({w, u});
    printf("%lld\n", furthest(furthest(1, 0).second, 0).first);
}
