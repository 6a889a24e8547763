// The same answer from 112 MB of static arrays, of which a small case touches a few pages.
#include <bits/stdc++.h>

const int MOST = 2000000;
long long value[MOST], prefix[MOST], lowest[MOST], best[4][MOST];

int main() {
    int n;
    std::cin >> n;
    for (auto& row : best) row[0] = LLONG_MIN;
    for (int i = 1; i <= n; i++) {
        std::cin >> value[i];
        prefix[i] = prefix[i - 1] + value[i];
        lowest[i] = std::min(lowest[i - 1], prefix[i]);
        for (auto& row : best) row[i] = std::max(row[i - 1], prefix[i] - lowest[i - 1]);
    }
    std::cout << best[n % 4][n] << "\n";
}
