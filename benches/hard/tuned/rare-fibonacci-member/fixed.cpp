#include <cmath>
#include <cstdio>
typedef long long ll;
typedef unsigned __int128 big;
bool square(big x) {
    big r = sqrtl(x);
    return r * r == x || (r + 1) * (r + 1) == x || (r - 1) * (r - 1) == x;
}
int main() {
    ll n;
    scanf("%lld", &n);
    big x = (big)5 * n * n;
    puts(square(x + 4) || square(x - 4) ? "Yes" : "No");
}
