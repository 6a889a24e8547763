#include <bits/stdc++.h>
using namespace std;
int main() {
    int r[5], s[5], cnt[15] = {}, groups[5] = {};
    for (int i = 0; i < 5; i++) {
        scanf("%d %d", r + i, s + i);
        if (r[i] == 1) r[i] = 14;
        cnt[r[i]]++;
    }
    sort(r, r + 5);
    for (int c : cnt) groups[c]++;
    bool flush = count(s, s + 5, s[0]) == 5;
    bool straight = groups[1] == 5 && (r[4] - r[0] == 4 || (r[4] == 14 && r[3] == 5));
    if (straight && flush) puts(r[0] == 10 ? "royal flush" : "straight flush");
    else if (groups[4]) puts("four of a kind");
    else if (groups[3] && groups[2]) puts("full house");
    else if (flush) puts("flush");
    else if (straight) puts("straight");
    else if (groups[3]) puts("three of a kind");
    else if (groups[2] == 2) puts("two pairs");
    else puts(groups[2] ? "pair" : "high card");
}
