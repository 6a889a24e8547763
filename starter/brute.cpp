// {brute}
#include <algorithm>
#include <climits>
#include <iostream>
#include <vector>
using namespace std;

int main() {
    int n;
    cin >> n;
    vector<long long> values(n);
    for (auto& value : values) cin >> value;
    long long best = LLONG_MIN;
    for (int first = 0; first < n; first++) {
        long long sum = 0;
        for (int last = first; last < n; last++) best = max(best, sum += values[last]);
    }
    cout << best << "\n";
}
