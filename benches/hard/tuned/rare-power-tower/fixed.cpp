#include <cstdio>
typedef long long ll;
const ll M = 998244353;
ll power(ll a, ll e, ll m) {
    ll r = 1;
    for (a %= m; e; e /= 2, a = a * a % m) if (e & 1) r = r * a % m;
    return r;
}
int main() {
    ll a, b, c;
    scanf("%lld %lld %lld", &a, &b, &c);
    printf("%lld\n", power(a, power(b, c, M - 1) + M - 1, M));
}
