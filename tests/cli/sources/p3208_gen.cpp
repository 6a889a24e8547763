#include <bits/stdc++.h>
using namespace std;
mt19937 rng(chrono::steady_clock::now().time_since_epoch().count());
int rnd(int l, int r) { return l + rng() % (r - l + 1); }
int a[30][30];
int main() {
    int n = rnd(2, 8), m = rnd(2, 8), p = rnd(2, 10);
    printf("%d %d %d\n", n, m, p);
    for (int i = 1; i <= n; i++)
        for (int j = 1; j <= m; j++) {
            a[i][j] = rnd(0, p - 1);
            int sum = i > 1 && j > 1 ? a[i][j] + a[i - 1][j] + a[i][j - 1] + a[i - 1][j - 1] : 0;
            printf("%d%c", sum, " \n"[j == m]);
        }
}
