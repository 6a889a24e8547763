#include <bits/stdc++.h>
using namespace std;
const int dx[] = {0, 0, 1, -1}, dy[] = {1, -1, 0, 0};
int main() {
    ios::sync_with_stdio(false);
    int n, m, k, tx = 0, ty = 0;
    cin >> n >> m >> k;
    vector<string> g(n);
    vector<vector<int>> d(n, vector<int>(m, -1));
    queue<pair<int, int>> q;
    for (int i = 0; i < n; i++) {
        cin >> g[i];
        for (int j = 0; j < m; j++) {
            if (g[i][j] == 'S') d[i][j] = 0, q.push({i, j});
            if (g[i][j] == 'T') tx = i, ty = j;
        }
    }
    while (!q.empty()) {
        int i = q.front().first, j = q.front().second;
        q.pop();
        for (int t = 0; t < 4; t++)
            for (int s = 1; s <= k; s++) {
                int x = i + dx[t] * s, y = j + dy[t] * s;
                if (x < 0 || x >= n || y < 0 || y >= m || g[x][y] == '#') break;
                if (d[x][y] < 0) d[x][y] = d[i][j] + 1, q.push({x, y});
                else if (d[x][y] <= d[i][j]) break;
            }
    }
    cout << d[tx][ty] << "\n";
}
