// 0/1 knapsack: take or leave each item.
#include <algorithm>
#include <cstdio>

int n, capacity, weight[20], value[20];

int best(int item, int room) {
    if (item == n) return 0;
    int taken = weight[item] <= room ? value[item] + best(item + 1, room - weight[item]) : 0;
    return std::max(taken, best(item + 1, room));
}

int main() {
    scanf("%d %d", &n, &capacity);
    for (int item = 0; item < n; item++) scanf("%d %d", &weight[item], &value[item]);
    printf("%d\n", best(0, capacity));
}
