#include <cstdio>
char s[100005];
const char w[] = "cocoon";
int main() {
    scanf("%s", s);
    int k = 0;
    for (int i = 0; s[i] && k < 6; i++) {
        if (s[i] == w[k]) k++;
        else if (k == 4 && s[i] == 'c') k = 3;
        else k = s[i] == w[0];
    }
    puts(k == 6 ? "Yes" : "No");
}
