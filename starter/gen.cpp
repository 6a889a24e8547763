// {gen}
#include <cstdlib>
#include <iostream>
#include <random>
using namespace std;

int main(int, char** argv) {
    mt19937 engine(atoi(argv[1]));
    auto between = [&](int low, int high) { return uniform_int_distribution<int>(low, high)(engine); };
    int n = between(1, 20);
    cout << n << "\n";
    while (n--) cout << between(-100, 100) << (n ? " " : "\n");
}
