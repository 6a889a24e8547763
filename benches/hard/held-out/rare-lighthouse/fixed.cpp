#include <bits/stdc++.h>
using namespace std;
int main() {
    int n;
    scanf("%d", &n);
    set<pair<int, int>> seen;
    while (n--) {
        int x, y;
        scanf("%d %d", &x, &y);
        int g = __gcd(x, y);
        seen.insert({x / g, y / g});
    }
    printf("%d\n", (int)seen.size());
}
