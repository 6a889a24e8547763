#include <algorithm>
#include <cmath>
#include <cstdio>
using namespace std;
typedef long long ll;
const long double PHI = (1 + sqrtl(5)) / 2;
int main() {
    ll a, b;
    scanf("%lld %lld", &a, &b);
    if (a > b) swap(a, b);
    puts((ll)((b - a) * PHI) == a ? "Second" : "First");
}
