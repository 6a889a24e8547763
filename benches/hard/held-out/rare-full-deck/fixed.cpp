#include <bits/stdc++.h>
using namespace std;
int main() {
    int n;
    scanf("%d", &n);
    vector<bool> seen(n + 1);
    bool ok = true;
    for (int i = 1; i <= n; i++) {
        int x;
        scanf("%d", &x);
        if (seen[x]) ok = false;
        seen[x] = true;
    }
    puts(ok ? "Yes" : "No");
}
