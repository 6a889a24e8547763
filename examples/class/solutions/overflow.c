/* The right idea, in 32 bits. */
#include <stdio.h>

int first[100001], next[200002], to[200002], weight[200002], edges, longest;

int depth(int from, int parent) {
    int deepest = 0;
    for (int edge = first[from]; edge; edge = next[edge]) {
        if (to[edge] == parent) continue;
        int here = depth(to[edge], from) + weight[edge];
        if (deepest + here > longest) longest = deepest + here;
        if (here > deepest) deepest = here;
    }
    return deepest;
}

int main(void) {
    int end[2], w;
    scanf("%*d");
    while (scanf("%d %d %d", &end[0], &end[1], &w) == 3)
        for (int side = 0; side < 2; side++)
            next[++edges] = first[end[side]], first[end[side]] = edges, to[edges] = end[!side], weight[edges] = w;
    depth(1, 0);
    printf("%d\n", longest);
}
