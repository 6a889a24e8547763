#include <iostream>
#include <string>
using namespace std;
int main() {
    string s, out;
    cin >> s;
    int n = s.size();
    for (int i = 0, j = 0; i < n; i = j) {
        while (j < n && s[j] == s[i]) j++;
        int k = j - i;
        out += s[i];
        out += to_string(k);
    }
    cout << out << endl;
}
