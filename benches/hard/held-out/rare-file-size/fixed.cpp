#include <bits/stdc++.h>
using namespace std;
const char *names[] = {"B", "kB", "MB", "GB", "TB"};
int main() {
    long long n, unit = 1;
    scanf("%lld", &n);
    int k = 0;
    while (n >= unit * 1000) unit *= 1000, k++;
    long long t = (n * 10 + unit / 2) / unit;
    if (t == 10000) t = 10, k++;
    printf("%lld.%lld %s\n", t / 10, t % 10, names[k]);
}
