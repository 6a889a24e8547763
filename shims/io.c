/* Sees which files a program opens and which commands it starts. See src/toolchain/file_io.rs for the rules, and for
 * the log. It makes raw system calls, because contestants define functions and globals named read, write and open. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#ifdef _WIN32
#include <io.h>
#define CALL(name, ...) _##name(__VA_ARGS__)
#define OPEN(path, flags) _open(path, flags | O_BINARY, 0600)
#define EXISTS(path) (_access(path, 0) == 0)
#else
#include <sys/syscall.h>
#include <unistd.h>
#define CALL(name, ...) syscall(SYS_##name, __VA_ARGS__)
#define OPEN(path, flags) syscall(SYS_openat, AT_FDCWD, path, flags, 0600)
#define EXISTS(path) (syscall(SYS_faccessat, AT_FDCWD, path, F_OK) == 0)
#endif

static int has_written;

static int role_is(const char *name) {
    const char *role = getenv("DUIPAI_ROLE");
    return role && !strcmp(role, name);
}

static void note(char kind, const char *name) {
    char start[] = {kind, ' '};
    int log = OPEN(".duipai-opened", O_WRONLY | O_CREAT | O_APPEND);
    CALL(write, log, start, 2), CALL(write, log, name, strlen(name)), CALL(write, log, "\n", 1);
    CALL(close, log);
}

/* Stdin stays where it was. A pipe cannot be copied, and then there is no such file. */
static void copy_input_to(const char *name) {
    static char block[1 << 14];
    long position = CALL(lseek, 0, 0L, SEEK_CUR), got;
    if (position < 0) return;
    int copy = OPEN(name, O_WRONLY | O_CREAT);
    CALL(lseek, 0, 0L, SEEK_SET);
    while ((got = CALL(read, 0, block, sizeof block)) > 0) CALL(write, copy, block, got);
    CALL(lseek, 0, position, SEEK_SET);
    CALL(close, copy);
}

static int folder_exists(const char *path, const char *name) {
    static char folder[4096];
    size_t length = name - path;
    if (length >= sizeof folder) return 0;
    memcpy(folder, path, length);
    folder[length] = 0;
    return EXISTS(folder);
}

/* Whether one of the words of a file's name is one for an input or an output. */
static int is_named_for_data(const char *name) {
    static const char *const words[] = {"in", "inp", "input", "out", "output", "ans"};
    for (size_t length; *name; name += length ? length : 1) {
        for (length = 0; (name[length] | 32) >= 'a' && (name[length] | 32) <= 'z';) length++;
        for (size_t at = 0; at < sizeof words / sizeof *words; at++)
            if (length == strlen(words[at]) && !strncasecmp(name, words[at], length)) return 1;
    }
    return 0;
}

/* The path to open instead. `stream` is the one that is being reopened, if any. */
static const char *placed(const char *path, int writes, FILE *stream) {
    if (!path || !strncmp(path, ".duipai", 7) || !strncmp(path, "/dev/", 5) || !strncmp(path, "/proc/", 6)) return path;
    const char *name = path;
    for (const char *at = path; *at; at++)
        if (strchr("/\\:", *at)) name = at + 1;
    int is_absolute = *path == '/' || *path == '\\' || (*path && path[1] == ':');
    if (!*name) return path;
    if (name != path) {
        int leaves = is_absolute ? stream || is_named_for_data(name) : strstr(path, "..") != NULL;
        if (leaves || !folder_exists(path, name)) {
            path = name;
        } else if (is_absolute) {
            if (!writes && EXISTS(path)) note('x', path);
            return path;
        }
    }
    if (writes) {
        has_written |= stream != stderr;
        note(stream == stdout ? 'o' : stream == stderr ? 'e' : 'w', path);
    } else if (!EXISTS(path)) {
        note('r', path);
        int is_a_switch = *name == '.' && !is_named_for_data(name);
        if (role_is("reader") && !is_a_switch && !EXISTS(".duipai-stdin-only")) copy_input_to(path);
    }
    return path;
}

FILE *__real_fopen(const char *, const char *);
FILE *__real_freopen(const char *, const char *, FILE *);
int __real_system(const char *);

FILE *__wrap_fopen(const char *path, const char *mode) { return __real_fopen(placed(path, *mode != 'r', NULL), mode); }

FILE *__wrap_freopen(const char *path, const char *mode, FILE *stream) {
    return __real_freopen(placed(path, *mode != 'r', stream), mode, stream);
}

#ifndef _WIN32
/* What fstream calls. It is defined and not wrapped, so that a shared libstdc++ finds it too. */
FILE *fopen64(const char *path, const char *mode) { return __wrap_fopen(path, mode); }
FILE *__wrap_freopen64(const char *path, const char *mode, FILE *stream) { return __wrap_freopen(path, mode, stream); }

int __wrap_open(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    int mode = flags & O_CREAT ? va_arg(rest, int) : 0;
    va_end(rest);
    return syscall(SYS_openat, AT_FDCWD, placed(path, (flags & O_ACCMODE) != O_RDONLY, NULL), flags, mode);
}
#endif

/* A driver starts nothing, and is done once it has written an input. */
static int holds_back(void) {
    if (!role_is("driver")) return 0;
    if (has_written) exit(0);
    return 1;
}

int __wrap_system(const char *command) {
    int is_for_a_console = command && (!strncasecmp(command, "pause", 5) || !strcasecmp(command, "cls") ||
                                       !strcmp(command, "clear"));
    return is_for_a_console || holds_back() ? 0 : __real_system(command);
}

FILE *__real_popen(const char *, const char *);

FILE *__wrap_popen(const char *command, const char *mode) {
    if (!holds_back()) return __real_popen(command, mode);
    fputs("it starts another program before it has written an input to a file\n", stderr);
    exit(1);
}
