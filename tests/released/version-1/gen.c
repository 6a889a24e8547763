/* After the seed, "fixed" makes 20 numbers always, and "gbk" adds a line that is not UTF-8. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv) {
    const char *way = argc > 2 ? argv[2] : "";
    srand(atoi(argv[1]));
    int n = strcmp(way, "fixed") ? rand() % 8 + 1 : 20;
    printf("%d\n", n);
    while (n--) printf("%d%c", rand() % 100, n ? ' ' : '\n');
    if (!strcmp(way, "gbk")) puts("\xb6\xd4\xc5\xc4");
}
