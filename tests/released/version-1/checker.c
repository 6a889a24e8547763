#include <stdio.h>

int main(int argc, char **argv) {
    int actual = -1, expected = -2;
    if (argc != 4) return 3;
    fscanf(fopen(argv[2], "r"), "%d", &actual);
    fscanf(fopen(argv[3], "r"), "%d", &expected);
    if (actual == expected) return 0;
    fputs("wrong answer not the sum", stderr);
    return 1;
}
