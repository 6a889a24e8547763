#include <cstdio>
typedef long long ll;
const int N = 200005, MOD = 1000000007;
int p[N];
bool seen[N];
int factor[N], k;
ll gcd(ll a, ll b) { return b ? gcd(b, a % b) : a; }
int main() {
    int n;
    scanf("%d", &n);
    for (int i = 1; i <= n; i++) scanf("%d", p + i);
    ll ans = 1;
    for (int i = 1; i <= n; i++) {
        if (seen[i]) continue;
        int len = 0;
        for (int j = i; !seen[j]; j = p[j]) seen[j] = true, len++;
        ll r = 1 % len;
        for (int j = 0; j < k; j++) r = r * factor[j] % len;
        int f = len / gcd(r, len);
        if (f > 1) factor[k++] = f, ans = ans * f % MOD;
    }
    printf("%lld\n", ans);
}
