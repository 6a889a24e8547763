#include <cmath>
#include <cstdio>
int main() {
    int a, b, c, d;
    scanf("%d %d %d %d", &a, &b, &c, &d);
    long double x = b * logl(a) - d * logl(c);
    puts(fabsl(x) < 1e-13 ? "=" : x < 0 ? "<" : ">");
}
