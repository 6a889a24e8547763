#include <cstdio>
typedef long long ll;
int main() {
    ll a, b, c;
    scanf("%lld %lld %lld", &a, &b, &c);
    ll d = c - a - b;
    puts(d > 0 && 4 * a * b < d * d ? "Yes" : "No");
}
