// Goes wrong in the way that its argument names.
#include <process.h>
#include <windows.h>

#include <cstdio>
#include <string>

int main(int, char** argv) {
    std::string how = argv[1];
    if (how == "crash") *(volatile int*)nullptr = 1;
    if (how == "sleep") Sleep(INFINITE);
    wchar_t myself[MAX_PATH];
    GetModuleFileNameW(nullptr, myself, MAX_PATH);
    if (how == "leave-a-child" && _wspawnl(_P_NOWAIT, myself, L"child", L"sleep", nullptr) == -1) return 1;
    if (how == "hog") {
        volatile char* held = new char[512 << 20];
        for (int at = 0; at < 512 << 20; at += 4096) held[at] = 1;
    }
    while (how == "flood") puts("more and more and more");
    for (volatile bool spinning = how == "spin"; spinning;) {}
    puts("-1");
}
