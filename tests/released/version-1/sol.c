/* Prints the sum of the numbers. Once one of them reaches 90 it misbehaves, in the way that its argument names. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv) {
    const char *way = argc > 1 ? argv[1] : "wrong";
    int n, value, sum = 0, most = 0;
    scanf("%d", &n);
    while (n-- && scanf("%d", &value) == 1) {
        sum += value;
        if (value > most) most = value;
    }
    if (most < 90) way = "right";
    if (!strcmp(way, "wrong")) sum++;
    if (!strcmp(way, "crash")) abort();
    if (!strcmp(way, "spin")) for (volatile int on = 1; on;) {}
    if (!strcmp(way, "flood")) for (;;) puts("flood");
    if (!strcmp(way, "garble")) printf("\xb4\xed\xff"), fputs("\xce\xf3\xff", stderr);
    if (!strcmp(way, "hog")) {
        volatile char *held = malloc(128 << 20);
        for (int at = 0; at < 128 << 20; at += 4096) held[at] = 1;
    }
    printf("%d\n", sum);
}
