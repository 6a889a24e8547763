#include <stdio.h>

int main(void) {
    int n, value, sum = 0;
    scanf("%d", &n);
    while (n-- && scanf("%d", &value) == 1) {
        sum += value;
    }
    printf("%d\n", sum);
}
