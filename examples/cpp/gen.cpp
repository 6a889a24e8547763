// n items and a capacity, then each item's weight and value.
#include <cstdio>
#include <cstdlib>

int main(int, char** argv) {
    srand(atoi(argv[1]));
    int n = rand() % 15 + 1, capacity = rand() % 200 + 1;
    printf("%d %d\n", n, capacity);
    while (n--) {
        int weight = rand() % 50 + 1, value = rand() % 1000 + 1;
        printf("%d %d\n", weight, value);
    }
}
