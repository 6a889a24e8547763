/* Runs a program again and again in one process. It is linked into C and C++ programs, and loaded by Python. See
 * src/exec/warm.rs for the protocol.
 *
 * A process is its memory, its registers, and what the kernel keeps for it. Every writable page is copied before
 * any of the program's own code runs, and put back when it exits. A seccomp filter sorts its system calls into three
 * kinds: those that leave nothing behind go through, those that can be undone are noted, and any other ends the
 * process, so that duipai runs the case in another way.
 *
 * The restoring code calls nothing in the C library, whose data it is writing over. */
#ifdef __x86_64__
#define _GNU_SOURCE
#include <fcntl.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>
#include <time.h>
#include <ucontext.h>

#define MARK 0x6475697061690002
enum { READ_STDIN = 1, LEFT_NO_FILES = 2 };
/* Above the descriptors that a program gets. The first is a copy of stdin, which outlasts a freopen. */
enum { INPUT = 27, REQUESTS = 28, REPLIES = 29 };

#define PAGE 4096
#define MAX_REGIONS 256
#define MAX_SAVED_PAGES 8192
/* Past either of these, a fork is the cheaper. */
#define MAX_PAGES (1 << 20)
#define MAX_NOTED_CALLS 200
/* Deeper pages of the stack are dropped after each case that uses them. */
#define KEPT_STACK (4 << 20)
/* Clearing a page costs about a tenth of faulting it in again. So pages are kept from case to case, up to this many,
 * and only while those of other cases are within so many times what one case uses. Those also count in its peak
 * memory, so they have a limit of their own. */
#define MAX_KEPT_PAGES 16384
#define STALE_TIMES 3
#define MAX_STALE_PAGES 1024
#define FEW_PAGES 64
#define LONGEST_LEASE 1024
#define SIDE_STACK (256 << 10)
/* Far from all that the program has, so that no stray index reaches it. */
#define FAR_AWAY 0x200000000000

struct region {
    char *start;
    size_t pages;
    /* The number of its first page, counting through all regions. */
    size_t first;
    int is_from_a_file;
    /* A fork would get it as zeros. glibc keeps the state of getrandom in such a one. */
    int is_wiped;
};

struct mapping {
    long start, length;
};

/* It is in a mapping of its own, the only memory that lasts from case to case. */
struct state {
    struct region regions[MAX_REGIONS];
    size_t region_count, page_count;
    char *deep_stack;
    size_t deep_stack_length;
    long program_break;
    void *jump[5];
    const char *stream_paths[3];

    /* The pages that were not all zeros at first, and their copies. */
    char *saved[MAX_SAVED_PAGES];
    size_t saved_count;
    char copies[MAX_SAVED_PAGES][PAGE] __attribute__((aligned(PAGE)));
    /* The other resident pages. */
    char *kept[MAX_KEPT_PAGES + 1];
    size_t kept_count;
    /* Pages are dropped after `lease` cases. The first of those cases used `fresh_count`. */
    size_t age, lease, fresh_count;

    long first_kib;
    struct rusage at_start;
    size_t noted_calls, mapping_count;
    struct mapping mappings[MAX_NOTED_CALLS];
    int has_used_files, highest_descriptor;
    /* It has made a call that is only allowed on the way to a crash. */
    int has_to_abort;

    unsigned char is_saved[MAX_PAGES];
    unsigned char residency[MAX_PAGES + 8] __attribute__((aligned(8)));
    char side_stack[SIDE_STACK] __attribute__((aligned(16)));
};

/* The filter lets any call through that is made from here. */
__attribute__((visibility("hidden"))) long duipai_call(long, long, long, long, long, long, long);
__attribute__((visibility("hidden"))) extern const char duipai_call_site[];
__asm__(".pushsection .text\n"
        "duipai_call:\n"
        "    mov %rdi, %rax; mov %rsi, %rdi; mov %rdx, %rsi; mov %rcx, %rdx\n"
        "    mov %r8, %r10; mov %r9, %r8; mov 8(%rsp), %r9\n"
        "    syscall\n"
        "duipai_call_site:\n"
        "    ret\n"
        ".popsection");

#define CALL6(name, a, b, c, d, e, f, ...) duipai_call(name, (long)(a), (long)(b), (long)(c), (long)(d), e, f)
#define CALL(name, ...) CALL6(SYS_##name, __VA_ARGS__, 0, 0, 0, 0, 0, 0)

__attribute__((noreturn)) static void give_up(void) {
    for (;;) CALL(exit_group, 1);
}

static long checked(long result) {
    if (result < 0) give_up();
    return result;
}

static void copy_page(char *to, const char *from) {
    size_t words = PAGE / 8;
    __asm__ volatile("rep movsq" : "+D"(to), "+S"(from), "+c"(words) : : "memory");
}

static void clear_page(char *page) {
    size_t words = PAGE / 8;
    __asm__ volatile("rep stosq" : "+D"(page), "+c"(words) : "a"(0L) : "memory");
}

static int is_all_zeros(const char *page) {
    typedef long pair __attribute__((vector_size(16), may_alias));
    for (const pair *at = (const pair *)page; at < (const pair *)(page + PAGE); at += 8) {
        pair any = at[0] | at[1] | at[2] | at[3] | at[4] | at[5] | at[6] | at[7];
        if (any[0] | any[1]) return 0;
    }
    return 1;
}

static void open_streams(struct state *state) {
    static const int flags[] = {O_RDWR, O_RDWR, O_RDWR | O_APPEND};
    for (int descriptor = 0; descriptor <= state->highest_descriptor; descriptor++) CALL(close, descriptor);
    for (int stream = 0; stream < 3; stream++)
        if (CALL(openat, AT_FDCWD, state->stream_paths[stream], flags[stream]) != stream) give_up();
    checked(CALL(dup2, 0, INPUT));
    state->highest_descriptor = 2;
    state->has_used_files = 0;
}

static void reply(int64_t code, int64_t flags, int64_t micros, int64_t kib) {
    int64_t words[] = {MARK, code, flags, micros, kib};
    checked(CALL(write, REPLIES, words, sizeof words));
}

/* ---- Putting the process back ---- */

/* It stops counting once there are too many to keep. */
static void list_kept_pages(struct state *state) {
    typedef uint64_t eight __attribute__((may_alias));
    state->kept_count = 0;
    for (struct region *region = state->regions; region < state->regions + state->region_count; region++) {
        checked(CALL(mincore, region->start, region->pages * PAGE, state->residency));
        for (size_t page = 0; page < region->pages && state->kept_count <= MAX_KEPT_PAGES; page++) {
            if (page % 8 == 0 && !*(eight *)(state->residency + page)) {
                page += 7;
            } else if ((state->residency[page] & 1) && !state->is_saved[region->first + page]) {
                state->kept[state->kept_count++] = region->start + page * PAGE;
            }
        }
    }
}

/* Only the first case after a drop shows how many pages one case uses. The lease doubles while that stays alike, so
 * a large case does not leave many small ones to clear its pages. */
static int is_time_to_drop(struct state *state) {
    size_t count = state->kept_count;
    if (state->age++ == 0) {
        int is_alike = count <= 2 * state->fresh_count + FEW_PAGES && state->fresh_count <= 2 * count + FEW_PAGES;
        if (!is_alike) {
            state->lease = 1;
        } else if (state->lease < LONGEST_LEASE) {
            state->lease *= 2;
        }
        state->fresh_count = count;
    }
    size_t stale = count > state->fresh_count ? count - state->fresh_count : 0;
    if (stale > MAX_STALE_PAGES || stale > STALE_TIMES * state->fresh_count + FEW_PAGES) return 1;
    return state->age >= state->lease || count > MAX_KEPT_PAGES;
}

static void drop(char *from, char *to) {
    if (from < to) checked(CALL(madvise, from, to - from, MADV_DONTNEED));
}

/* All pages but the saved ones, which are listed in the regions' order. */
static void drop_pages(struct state *state) {
    size_t next = 0;
    for (struct region *region = state->regions; region < state->regions + state->region_count; region++) {
        char *from = region->start, *end = from + region->pages * PAGE;
        for (; next < state->saved_count && state->saved[next] < end; from = state->saved[next++] + PAGE)
            drop(from, state->saved[next]);
        drop(from, end);
    }
    state->kept_count = state->age = 0;
}

static void restore_memory(struct state *state, int has_new_pages, int may_have_swapped) {
    for (size_t at = 0; at < state->mapping_count; at++)
        CALL(munmap, state->mappings[at].start, state->mappings[at].length);
    if (CALL(brk, state->program_break) != state->program_break) give_up();
    if (has_new_pages) {
        /* This fails for the part that the stack has never grown into, and drops the rest. */
        CALL(madvise, state->deep_stack, state->deep_stack_length, MADV_DONTNEED);
        list_kept_pages(state);
    }
    if (is_time_to_drop(state) || may_have_swapped) drop_pages(state);
    /* A page that was only read is shared with everyone, and writing to it would use up memory. */
    for (size_t at = 0; at < state->kept_count; at++)
        if (!is_all_zeros(state->kept[at])) clear_page(state->kept[at]);
    for (size_t at = 0; at < state->saved_count; at++) copy_page(state->saved[at], state->copies[at]);
}

static int64_t micros_of(const struct rusage *used) {
    return (used->ru_utime.tv_sec + used->ru_stime.tv_sec) * 1000000 + used->ru_utime.tv_usec + used->ru_stime.tv_usec;
}

/* A page in swap is not resident, and would be taken for one that was never written. */
static int has_pages_in_swap(void) {
    struct sysinfo machine;
    if (!CALL(sysinfo, &machine) && machine.freeswap == machine.totalswap) return 0;
    char status[4096];
    long file = checked(CALL(openat, AT_FDCWD, "/proc/self/status", O_RDONLY));
    long length = checked(CALL(read, file, status, sizeof status));
    CALL(close, file);
    for (char *at = status; at + 32 < status + length; at++) {
        if (at[0] != 'V' || at[1] != 'm' || at[2] != 'S' || at[3] != 'w') continue;
        for (at += 7; *at == ' ' || *at == '\t';) at++;
        return *at != '0';
    }
    return 0;
}

/* On the side stack. */
__attribute__((noreturn, noinline)) static void end_case(struct state *state, int code) {
    if (state->has_to_abort) give_up();
    struct rusage used;
    CALL(getrusage, RUSAGE_SELF, &used);
    int64_t micros = micros_of(&used) - micros_of(&state->at_start);
    int has_faulted = used.ru_minflt + used.ru_majflt != state->at_start.ru_minflt + state->at_start.ru_majflt;
    int flags = state->has_used_files ? 0 : LEFT_NO_FILES;
    if (CALL(lseek, INPUT, 0, SEEK_CUR) > 0) flags |= READ_STDIN;

    restore_memory(state, has_faulted, has_faulted && has_pages_in_swap());
    if (state->has_used_files) {
        open_streams(state);
    } else {
        CALL(lseek, 0, 0, SEEK_SET);
        CALL(lseek, 1, 0, SEEK_SET);
    }
    state->noted_calls = state->mapping_count = 0;
    CALL(getrusage, RUSAGE_SELF, &state->at_start);
    reply(code, flags, micros, used.ru_maxrss - state->first_kib);
    __builtin_longjmp(state->jump, 1);
}

/* ---- Watching the system calls ---- */

static long on_mapping(struct state *state, long start, long length) {
    if (start >= 0) state->mappings[state->mapping_count++] = (struct mapping){start, length};
    return start;
}

static long on_descriptor(struct state *state, long descriptor) {
    if (descriptor >= INPUT) give_up();
    if (descriptor > state->highest_descriptor) state->highest_descriptor = descriptor;
    state->has_used_files = 1;
    return descriptor;
}

/* clock() counts from the start of the case. */
static void on_cpu_clock(struct state *state, struct timespec *time) {
    int64_t nanos = time->tv_sec * 1000000000 + time->tv_nsec - micros_of(&state->at_start) * 1000;
    *time = (struct timespec){nanos / 1000000000, nanos % 1000000000};
}

static int is_of_this_case(struct state *state, long start) {
    for (size_t at = 0; at < state->mapping_count; at++)
        if (state->mappings[at].start == start) return 1;
    return 0;
}

/* Makes the call that the filter held back, if it can be undone. */
static long make_noted_call(struct state *state, long name, const long *args) {
#define MAKE_IT() duipai_call(name, args[0], args[1], args[2], args[3], args[4], args[5])
    switch (name) {
    case SYS_mmap:
        if (args[3] & (MAP_FIXED | MAP_GROWSDOWN)) give_up();
        return on_mapping(state, MAKE_IT(), args[1]);
    case SYS_mremap:
        if ((args[3] & ~MREMAP_MAYMOVE) || !is_of_this_case(state, args[0])) give_up();
        return on_mapping(state, MAKE_IT(), args[2]);
    case SYS_munmap:
        if (!is_of_this_case(state, args[0])) give_up();
        return MAKE_IT();
    case SYS_open:
    case SYS_openat:
    case SYS_dup:
    case SYS_dup2:
    case SYS_dup3:
        return on_descriptor(state, MAKE_IT());
    case SYS_close:
        on_descriptor(state, args[0]);
        return MAKE_IT();
    case SYS_fcntl:
        if (args[1] == F_DUPFD_CLOEXEC) return on_descriptor(state, MAKE_IT());
        if (args[1] != F_GETFL && args[1] != F_GETFD) give_up();
        return MAKE_IT();
    case SYS_ioctl:
        if (args[1] != TCGETS && args[1] != FIONREAD && args[1] != FIOCLEX) give_up();
        return MAKE_IT();
    case SYS_clock_gettime: {
        long result = MAKE_IT();
        if (!result && (args[0] == CLOCK_PROCESS_CPUTIME_ID || args[0] == CLOCK_THREAD_CPUTIME_ID))
            on_cpu_clock(state, (struct timespec *)args[1]);
        return result;
    }
    /* What abort() calls. If the case were run again instead, a crash that comes by chance would be lost. */
    case SYS_rt_sigprocmask:
        state->has_to_abort = 1;
        return 0;
    case SYS_getpid:
    case SYS_gettid:
        state->has_to_abort = 1;
        return MAKE_IT();
    case SYS_tgkill:
        if (args[2] != SIGABRT) give_up();
        return MAKE_IT();
    default:
        give_up();
    }
}

/* The kernel enters a handler with the floating-point state of a new process, and end_case never returns, so the
 * next case starts with that state too. */
static void on_held_call(int signal, siginfo_t *about, void *context) {
    enum { FROM_SECCOMP = 1 };
    struct state *state = (struct state *)FAR_AWAY;
    greg_t *in = ((ucontext_t *)context)->uc_mcontext.gregs;
    const long args[] = {in[REG_RDI], in[REG_RSI], in[REG_RDX], in[REG_R10], in[REG_R8], in[REG_R9]};
    if (signal != SIGSYS || about->si_code != FROM_SECCOMP || about->si_arch != AUDIT_ARCH_X86_64) give_up();
    if (about->si_syscall == SYS_exit_group) end_case(state, args[0] & 0xff);
    if (++state->noted_calls > MAX_NOTED_CALLS) give_up();
    in[REG_RAX] = make_noted_call(state, about->si_syscall, args);
}

#define LOAD(field, offset) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field) + offset)
#define RETURN(action) BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_##action)
#define ALLOW(name) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_##name, 0, 1), RETURN(ALLOW)
#define HOLD_UNLESS(value) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, (uint32_t)(value), 1, 0), RETURN(TRAP)

static void watch_calls(struct state *state) {
    /* Without this flag, kernels before 5.16 slow a filtered process down, against Spectre. */
    enum { SPEC_ALLOW = 4 };
    uint64_t site = (uint64_t)duipai_call_site;
    struct sock_filter rules[] = {
        LOAD(arch, 0), HOLD_UNLESS(AUDIT_ARCH_X86_64),
        LOAD(nr, 0),
        ALLOW(read), ALLOW(write), ALLOW(readv), ALLOW(writev), ALLOW(pread64), ALLOW(lseek),
        ALLOW(fstat), ALLOW(newfstatat), ALLOW(stat), ALLOW(lstat), ALLOW(access), ALLOW(faccessat),
        ALLOW(getcwd), ALLOW(getdents64), ALLOW(readlink),
        ALLOW(brk), ALLOW(futex), ALLOW(rt_sigreturn),
        ALLOW(getrandom), ALLOW(sysinfo), ALLOW(time), ALLOW(gettimeofday), ALLOW(nanosleep), ALLOW(clock_nanosleep),
        LOAD(instruction_pointer, 0), HOLD_UNLESS(site),
        LOAD(instruction_pointer, 4), HOLD_UNLESS(site >> 32),
        RETURN(ALLOW),
    };
    struct sock_fprog filter = {sizeof rules / sizeof *rules, rules};
    stack_t side = {.ss_sp = state->side_stack, .ss_size = SIDE_STACK};
    struct sigaction action = {.sa_sigaction = on_held_call, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    checked(CALL(sigaltstack, &side));
    checked(sigaction(SIGSYS, &action, NULL));
    checked(CALL(prctl, PR_SET_NO_NEW_PRIVS, 1));
    checked(CALL(seccomp, SECCOMP_SET_MODE_FILTER, SPEC_ALLOW, &filter));
}

/* ---- Taking the snapshot ---- */

static void add_region(struct state *state, char *start, char *end, int is_from_a_file) {
    size_t pages = (end - start) / PAGE;
    if (state->region_count == MAX_REGIONS || state->page_count + pages > MAX_PAGES) give_up();
    state->regions[state->region_count++] = (struct region){start, pages, state->page_count, is_from_a_file, 0};
    state->page_count += pages;
}

__attribute__((noinline)) static void grow_stack(size_t length) {
    volatile char *deepest = __builtin_alloca(length);
    *deepest = 0;
}

/* In /proc/self/smaps a mapping starts with "400000-4c2000 rw-p 00000000 fe:00 1234 /path". Its other lines start with
 * a capital, as in "VmFlags: rd wr wf". */
static void find_regions(struct state *state) {
    struct rlimit stack;
    checked(CALL(getrlimit, RLIMIT_STACK, &stack));
    if (stack.rlim_cur < 2 * KEPT_STACK || stack.rlim_cur == RLIM_INFINITY) give_up();
    grow_stack(KEPT_STACK);

    char *text = (char *)state->residency, *end = text;
    long maps = checked(CALL(openat, AT_FDCWD, "/proc/self/smaps", O_RDONLY));
    for (long got; (got = checked(CALL(read, maps, end, text + MAX_PAGES - end)));) end += got;
    CALL(close, maps);
    int is_writable = 0;
    for (char *line; (line = strsep(&text, "\n")) && *line;) {
        if (is_writable && !strncmp(line, "VmFlags:", 8) && strstr(line, " wf"))
            state->regions[state->region_count - 1].is_wiped = 1;
        if (*line >= 'A' && *line <= 'Z') continue;
        char *from = (char *)strtoul(line, &line, 16), *to = (char *)strtoul(line + 1, &line, 16);
        is_writable = line[2] == 'w' && from != (char *)state;
        if (!is_writable) continue;
        int is_from_a_file = strncmp(strchr(line + 6, ' '), " 00:00 ", 7) != 0;
        add_region(state, from, to, is_from_a_file);
        if (from <= (char *)&stack && (char *)&stack < to) {
            state->deep_stack = to - stack.rlim_cur / PAGE * PAGE;
            state->deep_stack_length = from - state->deep_stack;
        }
    }
}

static void save_pages(struct state *state, const struct region *region, size_t most) {
    checked(CALL(mincore, region->start, region->pages * PAGE, state->residency));
    for (size_t page = 0; page < region->pages; page++) {
        char *start = region->start + page * PAGE;
        if (!(region->is_from_a_file || (state->residency[page] & 1)) || is_all_zeros(start)) continue;
        if (state->saved_count == most || state->saved_count == MAX_SAVED_PAGES) give_up();
        state->is_saved[region->first + page] = 1;
        state->saved[state->saved_count] = start;
        copy_page(state->copies[state->saved_count++], start);
    }
}

/* Afterwards every region is anonymous, so a page that is not resident is all zeros. */
__attribute__((noinline)) static void take_snapshot(struct state *state, size_t most) {
    if (has_pages_in_swap()) give_up();
    for (struct region *region = state->regions; region < state->regions + state->region_count; region++) {
        size_t first_copy = state->saved_count;
        if (region->is_wiped) drop(region->start, region->start + region->pages * PAGE);
        save_pages(state, region, most);
        if (!region->is_from_a_file) continue;
        int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED;
        checked(CALL(mmap, region->start, region->pages * PAGE, PROT_READ | PROT_WRITE, flags, -1));
        for (size_t at = first_copy; at < state->saved_count; at++) copy_page(state->saved[at], state->copies[at]);
    }
}

/* Called first. `paths` is the value of DUIPAI_STREAMS, and has to last. */
void duipai_take_streams(char *paths) {
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
    struct state *state = (struct state *)FAR_AWAY;
    if (CALL(mmap, state, sizeof *state, PROT_READ | PROT_WRITE, flags, -1) != FAR_AWAY) give_up();
    for (int stream = 0; stream < 3; stream++) state->stream_paths[stream] = strsep(&paths, "\n");
    checked(CALL(dup2, 0, REQUESTS));
    checked(CALL(dup2, 1, REPLIES));
    state->highest_descriptor = 2;
    open_streams(state);
}

/* Returns at the start of each case, with the descriptor that its request comes on. With more than `most_pages` to
 * copy back each time, the caller would rather be forked. */
int duipai_start_case(int most_pages) {
    struct state *state = (struct state *)FAR_AWAY;
    /* A huge page would make each touched array 512 pages to clear. */
    CALL(prctl, PR_SET_THP_DISABLE, 1);
    state->program_break = CALL(brk, 0);
    state->lease = 1;
    find_regions(state);
    watch_calls(state);
    if (__builtin_setjmp(state->jump)) return REQUESTS;

    take_snapshot(state, most_pages);
    list_kept_pages(state);
    CALL(getrusage, RUSAGE_SELF, &state->at_start);
    state->first_kib = state->at_start.ru_maxrss;
    reply(CALL(getpid, 0), 0, 0, state->first_kib);
    return REQUESTS;
}
#endif
