/* Put first in the copy of a source from Windows, in place of its Windows headers. It has what contest programs use.
 * The clocks go through gettimeofday, so in a generator they follow the seed. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/time.h>
#include <time.h>

#define __int64 long long
#define __int32 int
#define _int64 long long
#define _tmain main
#define _TCHAR char
#define scanf_s scanf
#define printf_s printf
#define stricmp strcasecmp
#define _stricmp strcasecmp
#define _getchar_nolock getchar
#define _putchar_nolock putchar
#define _fread_nolock fread
#define _fwrite_nolock fwrite
#define _getch getch
#define GetTickCount64() (duipai_micros() / 1000)
#define GetTickCount() ((DWORD)GetTickCount64())
#define timeGetTime GetTickCount
#define GetCurrentProcessId() ((DWORD)(duipai_micros() % 65521))
#define _getpid GetCurrentProcessId
#define QueryPerformanceCounter(counter) ((counter)->QuadPart = duipai_micros())
#define QueryPerformanceFrequency(counter) ((counter)->QuadPart = 1000000)
#define GetSystemTime GetLocalTime
#define timeb _timeb
#define ftime _ftime
#define _itoa itoa
#define _strrev strrev
#define gets(line) duipai_gets(line)

typedef unsigned int DWORD, UINT;
typedef unsigned short WORD;
typedef long long LONGLONG;
typedef unsigned long long ULONGLONG;
typedef struct { LONGLONG QuadPart; } LARGE_INTEGER;
typedef struct { WORD wYear, wMonth, wDayOfWeek, wDay, wHour, wMinute, wSecond, wMilliseconds; } SYSTEMTIME;
struct _timeb { time_t time; unsigned short millitm; };

static inline long long duipai_micros(void) {
    struct timeval now;
    gettimeofday(&now, NULL);
    return now.tv_sec * 1000000LL + now.tv_usec;
}

static inline int getch(void) { return 0; }
static inline void Sleep(DWORD milliseconds) { (void)milliseconds; }

static inline void _ftime(struct _timeb *now) {
    long long millis = GetTickCount64();
    now->time = millis / 1000, now->millitm = millis % 1000;
}

static inline void GetLocalTime(SYSTEMTIME *now) {
    long long millis = GetTickCount64();
    memset(now, 0, sizeof *now);
    now->wMilliseconds = millis % 1000, now->wSecond = millis / 1000 % 60, now->wMinute = millis / 60000 % 60;
}

static inline char *strrev(char *text) {
    char *first = text, *end = text + strlen(text), letter;
    while (end - first > 1) letter = *first, *first++ = *--end, *end = letter;
    return text;
}

static inline char *strupr(char *text) {
    char *at;
    for (at = text; *at; at++) *at = toupper(*at);
    return text;
}

static inline char *strlwr(char *text) {
    char *at;
    for (at = text; *at; at++) *at = tolower(*at);
    return text;
}

static inline char *itoa(int value, char *text, int base) {
    char *at = text;
    unsigned rest = value;
    if (value < 0 && base == 10) *at++ = '-', rest = -rest;
    char *digits = at;
    do *at++ = "0123456789abcdefghijklmnopqrstuvwxyz"[rest % base];
    while (rest /= base);
    *at = 0;
    strrev(digits);
    return text;
}

static inline char *duipai_gets(char *line) {
    char *at = line;
    int letter;
    while ((letter = getchar()) != EOF && letter != '\n') *at++ = letter;
    if (letter == EOF && at == line) return NULL;
    *at = 0;
    return line;
}
