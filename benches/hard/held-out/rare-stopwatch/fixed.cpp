#include <cstdio>
typedef long long ll;
int main() {
    ll t;
    scanf("%lld", &t);
    int s = t / 1000000, c = (t % 1000000 + 5000) / 10000;
    int h = s / 3600, m = s / 60 % 60;
    s %= 60;
    if (c == 100) c = 0, s++;
    if (s == 60) s = 0, m++;
    if (m == 60) m = 0, h++;
    printf("%d:%02d:%02d.%02d\n", h, m, s, c);
}
