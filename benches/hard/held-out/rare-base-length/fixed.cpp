#include <bits/stdc++.h>
using namespace std;
int main() {
    long long n, b;
    scanf("%lld %lld", &n, &b);
    int k = log(n) / log(b) + 1e-9;
    long long p = 1;
    for (int i = 0; i < k; i++) p *= b;
    if (p > n) k--;
    printf("%d\n", k + 1);
}
