#include <bits/stdc++.h>
using namespace std;
int main() {
    ios::sync_with_stdio(false);
    int n, k;
    cin >> n >> k;
    vector<long long> x(n);
    for (auto &v : x) cin >> v;
    long long lo = *max_element(x.begin(), x.end()), hi = 2e14;
    while (lo < hi) {
        long long mid = (lo + hi) / 2, cur = 0;
        int parts = 1;
        for (auto v : x) {
            if (cur + v > mid) parts++, cur = 0;
            cur += v;
        }
        if (parts <= k) hi = mid;
        else lo = mid + 1;
    }
    cout << lo << "\n";
}
