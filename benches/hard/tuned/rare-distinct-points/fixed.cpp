#include <cstdio>
#include <set>
using namespace std;
typedef long long ll;
int main() {
    int n;
    scanf("%d", &n);
    set<ll> seen;
    for (ll x, y; n--;) {
        scanf("%lld %lld", &x, &y);
        seen.insert(x * 1000000007 + y);
    }
    printf("%d\n", (int)seen.size());
}
