/*
 * The memory for the loops that dev.himada.kernels.x86 writes. It is part of this library, so it goes when that is unloaded, and
 * takes no room until it is used. A page is written once, and is never writable and executable at the same time.
 */
#include "any_kernel.h"

#if defined(__linux__) && defined(__x86_64__)
#define PAGE 4096
/* A pass takes about a page. Once all are used, passes of new structures are interpreted. */
#define CODE_PAGES 1024

static int8_t pages[CODE_PAGES * PAGE] __attribute__((aligned(PAGE)));
static int64_t used;

/* The library links to no C library, so this calls mprotect itself. */
static bool make_executable(const int8_t *start, int64_t length) {
    int64_t result;
    __asm__ volatile("syscall" : "=a"(result) : "a"(10), "D"(start), "S"(length), "d"(5) : "rcx", "r11", "memory");
    return result == 0;
}

/* Returns the address of an executable copy, or 0 if there is no room or the system refuses. */
EXPORT install_kernel himada_install_code;
EXPORT int64_t himada_install_code(const int8_t *code, int64_t n) {
    int64_t length = (n + PAGE - 1) / PAGE * PAGE, start = __atomic_fetch_add(&used, length, __ATOMIC_RELAXED);
    if (start + length > (int64_t)sizeof pages) {
        return 0;
    }
    for (int64_t i = 0; i < n; i++) {
        ((volatile int8_t *)pages)[start + i] = code[i];
    }
    return make_executable(pages + start, length) ? (int64_t)(intptr_t)(pages + start) : 0;
}
#endif
