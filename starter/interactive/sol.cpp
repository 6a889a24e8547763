// {guesser}
#include <iostream>
using namespace std;

int main() {
    int low = 1, high;
    cin >> high;
    for (char reply = '>'; reply != '=' && cin;) {
        int guess = (low + high) / 2;
        cout << guess << endl;
        cin >> reply;
        (reply == '<' ? high : low) = guess;
    }
}
