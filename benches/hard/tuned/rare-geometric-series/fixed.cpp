#include <cstdio>
typedef long long ll;
const ll M = 1000000007;
ll power(ll a, ll e) {
    ll r = 1;
    for (a %= M; e; e /= 2, a = a * a % M) if (e & 1) r = r * a % M;
    return r;
}
int main() {
    ll r, n;
    scanf("%lld %lld", &r, &n);
    if (r % M == 1) printf("%lld\n", n % M);
    else printf("%lld\n", (power(r, n) + M - 1) * power(r - 1, M - 2) % M);
}
