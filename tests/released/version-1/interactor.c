/* Sends the input, and wants its sum back. */
#include <stdio.h>

int main(int argc, char **argv) {
    FILE *input = fopen(argv[1], "r");
    int n, value, sum = 0, reply;
    fscanf(input, "%d", &n);
    printf("%d\n", n);
    while (n-- && fscanf(input, "%d", &value) == 1) {
        printf("%d\n", value);
        sum += value;
    }
    fflush(stdout);
    if (scanf("%d", &reply) == 1 && reply == sum) return 42;
    fputs("not the sum", stderr);
    return 43;
}
