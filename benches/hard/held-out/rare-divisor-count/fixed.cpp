#include <bits/stdc++.h>
using namespace std;
typedef long long ll;
ll power(ll a, ll e, ll m) {
    ll r = 1;
    for (; e; e /= 2, a = (__int128)a * a % m) if (e & 1) r = (__int128)r * a % m;
    return r;
}
bool prime(ll n) {
    for (int a : {2, 3, 5, 7, 11}) {
        if (power(a, n - 1, n) != 1) return false;
        for (ll e = n - 1; e % 2 == 0;) {
            ll x = power(a, e /= 2, n);
            if (x == n - 1) break;
            if (x != 1) return false;
        }
    }
    return true;
}
int main() {
    ll n;
    scanf("%lld", &n);
    int ans = 1;
    for (int p = 2; p <= 2200; p++) {
        int e = 0;
        while (n % p == 0) n /= p, e++;
        ans *= e + 1;
    }
    // At most two prime factors are left.
    ll root = llround(sqrt(n));
    if (n > 1) ans *= prime(n) ? 2 : root * root == n ? 3 : 4;
    printf("%d\n", ans);
}
