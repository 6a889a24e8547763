#include <algorithm>
#include <cstdio>
using namespace std;
const int N = 1000010;
char s[N], t[2 * N];
int p[2 * N];
int main() {
    scanf("%s", s);
    int m = 0, best = 0;
    t[m++] = '$';
    t[m++] = '#';
    for (int i = 0; s[i]; i++) t[m++] = s[i], t[m++] = '#';
    for (int i = 1, c = 0, r = 0; i < m; i++) {
        p[i] = i < r ? min(p[2 * c - i], r - i) : 1;
        while (t[i - p[i]] == t[i + p[i]]) p[i]++;
        if (i + p[i] > r) c = i, r = i + p[i];
        best = max(best, p[i] - 1);
    }
    printf("%d\n", best);
}
