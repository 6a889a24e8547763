// {interactor}
#include <fstream>
#include <iostream>
using namespace std;

int main(int, char** argv) {
    int secret, n, guess;
    ifstream(argv[1]) >> secret >> n;
    cout << n << endl;
    for (int asked = 0; asked < 10 && cin >> guess; asked++) {
        cout << (secret < guess ? "<" : secret > guess ? ">" : "=") << endl;
        if (guess == secret) return 0;
    }
    cerr << "wrong answer: " << secret << " was not guessed\n";
    return 1;
}
