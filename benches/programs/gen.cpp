// n values, where n is at most the first of two arguments, or 50.
#include <bits/stdc++.h>

int main(int argc, char** argv) {
    std::random_device device;
    std::mt19937 engine(argc > 1 ? atoi(argv[argc - 1]) : device());
    int n = engine() % (argc > 2 ? atoi(argv[1]) : 50) + 1;
    std::cout << n << "\n";
    while (n--) std::cout << int(engine() % 2001) - 1000 << (n ? " " : "\n");
}
