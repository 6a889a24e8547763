#include <cstdio>
#include <cstdlib>
#include <ctime>
int a[30][30], width[30];
int main() {
    srand(time(0));
    int n1 = rand() % 5 + 1, m1 = rand() % 5 + 1, n2 = rand() % 5 + 1, m2 = m1 + rand() % 5 + 1, k = rand() % 101;
    int n = n1 + n2;
    for (int i = 0; i < n; i++) width[i] = i < n1 ? m1 : m2;
    for (int moves = rand() % 100; moves--;) {
        int i = rand() % n, j = rand() % width[i], down = rand() % 2, change = rand() % 2 ? 1 : -1;
        if (j + !down < width[i + down]) a[i][j] += change, a[i + down][j + !down] += change;
    }
    int row = rand() % n, column = rand() % width[row];
    printf("%d %d %d %d %d\n", n1, m1, n2, m2, k);
    for (int i = 0; i < n; i++)
        for (int j = 0; j < width[i]; j++)
            printf("%d%c", i == row && j == column ? 999999 : k + a[i][j], j + 1 < width[i] ? ' ' : '\n');
}
