#include <algorithm>
#include <cstdio>
const int N = 30005, Q = 200005;
struct Query { int l, r, id; } qs[Q];
int n, a[N], bit[N], ans[Q], last[1000005];
void add(int i, int x) {
    for (; i <= n; i += i & -i) bit[i] += x;
}
int sum(int i) {
    int s = 0;
    for (; i; i -= i & -i) s += bit[i];
    return s;
}
int main() {
    int q;
    scanf("%d", &n);
    for (int i = 1; i <= n; i++) scanf("%d", a + i);
    scanf("%d", &q);
    for (int i = 0; i < q; i++) scanf("%d %d", &qs[i].l, &qs[i].r), qs[i].id = i;
    std::sort(qs, qs + q, [](const Query &x, const Query &y) { return x.r < y.r; });
    for (int i = 0, p = 1; i < q; i++) {
        for (; p <= qs[i].r; p++) {
            if (last[a[p]]) add(last[a[p]], -1);
            add(last[a[p]] = p, 1);
        }
        ans[qs[i].id] = sum(qs[i].r) - sum(qs[i].l - 1);
    }
    for (int i = 0; i < q; i++) printf("%d\n", ans[i]);
}
