// Written as for a batch file: seeded from the clock, and printing to the problem's input file.
#include <cstdio>
#include <cstdlib>
#include <ctime>

int main() {
    freopen("prime.in", "w", stdout);
    srand(time(0));
    printf("%d\n", rand() % 1000 + 1);
}
