#include <bits/stdc++.h>
using namespace std;
bool leap(int y) { return (y % 4 == 0 && y % 100 != 0) || y % 400 == 0; }
int main() {
    int y, m, d;
    scanf("%d %d %d", &y, &m, &d);
    int len[] = {0, 31, 28 + leap(y), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    if (d > len[m]) {
        puts("-1");
        return 0;
    }
    int p = y - 1, first = (p + p / 4 - p / 100 + p / 400) % 7;  // 0 is Monday
    int day = d - 1;
    for (int i = 1; i < m; i++) day += len[i];
    int thursday = day - (first + day) % 7 + 3;
    if (thursday < 0) printf("%d\n", first == 4 || (first == 5 && leap(p)) ? 53 : 52);
    else if (thursday >= 365 + leap(y)) puts("1");
    else printf("%d\n", thursday / 7 + 1);
}
