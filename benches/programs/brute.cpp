// The largest sum of a stretch, from prefix sums.
#include <bits/stdc++.h>

int main() {
    long long value, sum = 0, least = 0, best = LLONG_MIN;
    for (std::cin >> value; std::cin >> value; least = std::min(least, sum)) best = std::max(best, (sum += value) - least);
    std::cout << best << "\n";
}
