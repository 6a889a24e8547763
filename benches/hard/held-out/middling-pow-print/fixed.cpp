#include <bits/stdc++.h>
using namespace std;
int main() {
    string s;
    cin >> s;
    map<char, int> cnt;
    for (char c : s) cnt[c]++;
    long long ans = 0;
    for (auto &p : cnt) ans += 1LL * p.second * p.second;
    cout << ans << endl;
}
