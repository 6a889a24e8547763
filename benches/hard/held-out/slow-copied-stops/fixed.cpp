#include <bits/stdc++.h>
using namespace std;
int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int t;
    cin >> t;
    while (t--) {
        int n, k;
        cin >> n >> k;
        map<int, vector<int>> pos;
        for (int i = 0; i < n; i++) {
            int u;
            cin >> u;
            pos[u].push_back(i);
        }
        while (k--) {
            int a, b;
            cin >> a >> b;
            if (!pos.count(a) || !pos.count(b)) {
                cout << "NO\n";
                continue;
            }
            auto &from = pos[a], &to = pos[b];
            cout << (from.front() < to.back() ? "YES\n" : "NO\n");
        }
    }
}
