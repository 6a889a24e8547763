/* Serves a program's cases, by forking it or through restore.c. It is linked into programs that duipai compiles on
 * Linux. See src/exec/os/unix/server.rs and src/exec/warm.rs for the two protocols.
 *
 * It runs before the program's own static initialisers, so that each case starts as a new process would.
 * It makes raw system calls, because contestants define functions and globals named read, write and pipe. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#define HELLO 0x6475697061690001
/* Copying so many back takes nearly as long as forking a static program. */
#define PAGES_WORTH_A_FORK 512

extern pid_t __fork(void);
/* Since glibc 2.34. It skips the locks that only threads need, and so dirties fewer pages. */
extern pid_t _Fork(void) __attribute__((weak));
/* The constructor and destructor of std::ios_base::Init, if the program has them. */
extern void _ZNSt8ios_base4InitC1Ev(void *) __attribute__((weak));
extern void _ZNSt8ios_base4InitD1Ev(void *) __attribute__((weak));
extern int __cxa_atexit(void (*)(void *), void *, void *);

/* In restore.c, which only some builds have. */
extern void duipai_take_streams(char *paths) __attribute__((weak));
extern int duipai_start_case(int most_pages) __attribute__((weak));

extern const ElfW(Ehdr) __ehdr_start;

static char request[1 << 16];
static char seed_variable[32] = "DUIPAI_SEED=";

/* A fork copies the page tables of a mapping only if it has been written to. Otherwise each copy would fault its
 * way through the code again. Best effort, and only for a static build, whose code shares the header's segment. */
static void keep_code_mapped(void) {
    volatile char *start = (volatile char *)&__ehdr_start;
    const ElfW(Phdr) *first = (const void *)(start + __ehdr_start.e_phoff);
    if (first->p_type != PT_LOAD || first->p_flags != (PF_R | PF_X)) return;
    if (syscall(SYS_mprotect, start, first->p_memsz, PROT_READ | PROT_WRITE | PROT_EXEC)) return;
    *start = *start;
    syscall(SYS_mprotect, start, first->p_memsz, PROT_READ | PROT_EXEC);
    for (size_t at = 0; at < first->p_memsz && at < 4 << 20; at += 4096) (void)start[at];
}

static void reply(int control, int64_t status, int64_t micros, int64_t kib) {
    int64_t words[3] = {status, micros, kib};
    if (syscall(SYS_write, control, words, sizeof words) != sizeof words) _exit(0);
}

static char *next_string(char *string) { return string + strlen(string) + 1; }

/* Waits for a request, and puts its seed and arguments in place. Returns the first of its two paths. */
static char *receive(int control, int argc, char **argv) {
    uint32_t length = 0;
    size_t have = 0;
    while (have < sizeof length + length) {
        long got = syscall(SYS_read, control, request + have, sizeof request - have);
        if (got <= 0) _exit(0);
        have += got;
        if (have >= sizeof length) memcpy(&length, request, sizeof length);
    }
    char *seed = request + sizeof length, *paths = next_string(seed);
    strcpy(strchr(seed_variable, '=') + 1, seed);
    char *arg = next_string(next_string(paths));
    for (int at = 1; at < argc && arg < request + have; at++, arg = next_string(arg)) argv[at] = arg;
    return paths;
}

static void redirect(const char *path, int flags, int stream) {
    if (!*path) return;
    /* Opening a pipe would wait for its other end, which may have been closed already. */
    long opened = syscall(SYS_openat, AT_FDCWD, path, flags | O_NONBLOCK);
    syscall(SYS_fcntl, opened, F_SETFL, 0);
    syscall(SYS_dup3, opened, stream, 0);
    syscall(SYS_close, opened);
}

/* Does once what every case would. */
static void prepare(void) {
    putenv(seed_variable);
    /* Setting up the C++ streams and locale is the dearest part of a small program, and reads nothing. */
    static char streams;
    if (_ZNSt8ios_base4InitC1Ev && _ZNSt8ios_base4InitD1Ev) {
        _ZNSt8ios_base4InitC1Ev(&streams);
        /* The last of these to go is what flushes cout after sync_with_stdio(false). */
        __cxa_atexit(_ZNSt8ios_base4InitD1Ev, &streams, NULL);
    }
    /* Leaves room on the heap, so that a small program need not ask for more. Without a block above it, the room
     * would be given back. */
    void *volatile room = malloc(120 << 10), *volatile above = malloc(16 << 10);
    (void)above;
    free(room);
}

/* Returns only in a forked copy. */
static void serve_by_forking(int control, int argc, char **argv) {
    keep_code_mapped();
    reply(control, HELLO, syscall(SYS_getpid), 0);
    for (;;) {
        char *input = receive(control, argc, argv), *output = next_string(input);
        pid_t child = _Fork ? _Fork() : __fork();
        if (child == 0) {
            syscall(SYS_close, control);
            syscall(SYS_setpgid, 0, 0);
            redirect(input, O_RDONLY, 0);
            redirect(output, O_WRONLY, 1);
            /* Tells duipai that the pipes are open. */
            if (*output) syscall(SYS_unlinkat, AT_FDCWD, output, 0);
            return;
        }
        int status = 0;
        struct rusage used = {0};
        if (child < 0 || syscall(SYS_wait4, child, &status, 0, &used) < 0) status = -errno;
        int64_t seconds = used.ru_utime.tv_sec + used.ru_stime.tv_sec;
        reply(control, status, seconds * 1000000 + used.ru_utime.tv_usec + used.ru_stime.tv_usec, used.ru_maxrss);
    }
}

/* glibc gives a constructor the same argv that main will get. A program's own priorities start at 101. */
__attribute__((constructor(100))) static void serve(int argc, char **argv) {
    char *control = getenv("DUIPAI_SERVER"), *streams = getenv("DUIPAI_STREAMS");
    if (!control && !streams) return;
    unsetenv("DUIPAI_SERVER");
    unsetenv("DUIPAI_STREAMS");
    prepare();
    if (control) {
        serve_by_forking(atoi(control), argc, argv);
    } else if (duipai_start_case) {
        duipai_take_streams(streams);
        receive(duipai_start_case(PAGES_WORTH_A_FORK), argc, argv);
    } else {
        _exit(1);
    }
    errno = 0;
}
