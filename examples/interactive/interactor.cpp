// Called as testlib's interactors are, with the input file first. Exit 0 accepts, and 1 rejects.
#include <cstdio>

int main(int, char** argv) {
    int n, secret, guess;
    fscanf(fopen(argv[1], "r"), "%d %d", &n, &secret);
    printf("%d\n", n);
    for (int guesses = 0; guesses < 10; guesses++) {
        fflush(stdout);
        if (scanf("%d", &guess) != 1) return fputs("it stopped guessing", stderr), 1;
        puts(guess < secret ? "higher" : guess > secret ? "lower" : "yes");
        if (guess == secret) return 0;
    }
    return fputs("too many guesses", stderr), 1;
}
