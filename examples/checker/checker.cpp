// Called as testlib's checkers are: checker INPUT OUTPUT ANSWER. Exit 0 accepts, and 1 rejects.
#include <cstdio>

int reject(const char* why) { return fputs(why, stderr), 1; }

int main(int, char** argv) {
    FILE *input = fopen(argv[1], "r"), *output = fopen(argv[2], "r"), *answer = fopen(argv[3], "r");
    static long long n, k, a[200001], first, second, known;
    fscanf(input, "%lld %lld", &n, &k);
    for (int at = 1; at <= n; at++) fscanf(input, "%lld", &a[at]);
    fscanf(answer, "%lld", &known);
    fscanf(output, "%lld %lld", &first, &second);
    if (first == -1) return known == -1 ? 0 : reject("there is such a pair");
    if (first < 1 || first > n || second < 1 || second > n) return reject("no such place");
    if (first == second) return reject("the two places are the same");
    return a[first] + a[second] == k ? 0 : reject("the sum is not k");
}
