// {checker}
#include <fstream>
#include <iostream>
using namespace std;

int main(int, char** argv) {
    ifstream input(argv[1]), output(argv[2]), answer(argv[3]);
    long long got, best;
    answer >> best;
    if (!(output >> got) || got != best) {
        cerr << "wrong answer: the best is " << best << "\n";
        return 1;
    }
    cerr << "ok accepted\n";
}
