#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;
int r, c, ans, h[105][105], f[105][105];
const int dx[] = {0, 0, 1, -1}, dy[] = {1, -1, 0, 0};
void relax(int x, int y) {
    for (int d = 0; d < 4; d++) {
        int a = x + dx[d], b = y + dy[d];
        if (a >= 1 && a <= r && b >= 1 && b <= c && h[a][b] < h[x][y]) f[x][y] = max(f[x][y], f[a][b] + 1);
    }
    ans = max(ans, f[x][y]);
}
int main() {
    scanf("%d %d", &r, &c);
    for (int i = 1; i <= r; i++)
        for (int j = 1; j <= c; j++) scanf("%d", &h[i][j]), f[i][j] = 1;
    vector<pair<int, pair<int, int>>> cells;
    for (int i = 1; i <= r; i++)
        for (int j = 1; j <= c; j++) cells.push_back({h[i][j], {i, j}});
    sort(cells.begin(), cells.end());
    for (auto &p : cells) relax(p.second.first, p.second.second);
    printf("%d\n", ans);
}
