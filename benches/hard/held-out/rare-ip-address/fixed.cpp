#include <bits/stdc++.h>
using namespace std;
int main() {
    char s[32];
    scanf("%s", s);
    stringstream in(s);
    string p;
    int parts = 0;
    bool ok = s[strlen(s) - 1] != '.';
    while (getline(in, p, '.')) {
        parts++;
        if (p.empty() || p.size() > 3 || (p.size() > 1 && p[0] == '0') || stoi(p) > 255) ok = false;
    }
    puts(ok && parts == 4 ? "Yes" : "No");
}
