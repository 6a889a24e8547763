/* Counts the work of a program that is built with -fsanitize-coverage=trace-pc, and prints the total as the last line
 * of its stderr. See src/engine/phases/slowest.rs for what is done with it. */
#include <stddef.h>
#include <stdio.h>

/* The library is not instrumented, so what it copies, fills or scans counts as one block for so many bytes. */
#define BYTES_A_BLOCK 16

static unsigned long long blocks;

void __sanitizer_cov_trace_pc(void) { blocks++; }

#define COUNTED(type, name, parameters, arguments, bytes) \
    type __real_##name parameters;                        \
    type __wrap_##name parameters {                       \
        type result = __real_##name arguments;            \
        blocks += (bytes) / BYTES_A_BLOCK;                \
        return result;                                    \
    }

COUNTED(void *, memset, (void *to, int byte, size_t size), (to, byte, size), size)
COUNTED(void *, memcpy, (void *to, const void *from, size_t size), (to, from, size), size)
COUNTED(void *, memmove, (void *to, const void *from, size_t size), (to, from, size), size)
COUNTED(int, memcmp, (const void *left, const void *right, size_t size), (left, right, size), result ? 0 : size)
COUNTED(size_t, strlen, (const char *text), (text), result)

__attribute__((destructor)) static void report(void) { fprintf(stderr, "\nduipai-work %.0f\n", (double)blocks); }
