#include <stdio.h>

int main(void) {
    int n, value, count = 0;
    if (scanf("%d", &n) != 1) return 3;
    for (; scanf("%d", &value) == 1; count++) {
        if (value < 0 || value > 99) return 3;
    }
    return n >= 2 && count == n ? 0 : 3;
}
