/*
 * Lets a kernel fail on a memory-mapped file that has been truncated, or whose disk has failed. The JVM turns such a fault into
 * an error only in its own code, and otherwise exits. A kernel holds no lock and owns no memory, so it can simply be abandoned.
 * A fault outside a guarded call goes to the handler that was there before. Compiled once, for the baseline.
 */
#undef _FORTIFY_SOURCE
#define _GNU_SOURCE
#include <stdbool.h>
#include <stddef.h>

#include "export.h"
#include "thunk.h"

/* A reduction may pass on a NaN of its input, which must not be taken for a fault. */
static i64 distinct(i64 result) { return result == FAULT ? FAULT + 1 : result; }

#ifdef _WIN32
#include <windows.h>

struct recovery {
    CONTEXT context;
    volatile bool faulted;
};

static DWORD current;

static LONG CALLBACK handle(EXCEPTION_POINTERS *exception) {
    struct recovery *recovery = exception->ExceptionRecord->ExceptionCode == EXCEPTION_IN_PAGE_ERROR ? TlsGetValue(current) : NULL;
    if (!recovery) {
        return EXCEPTION_CONTINUE_SEARCH;
    }
    recovery->faulted = true;
    *exception->ContextRecord = recovery->context;
    return EXCEPTION_CONTINUE_EXECUTION;
}

EXPORT int32_t himada_install_guard(int32_t unused) {
    (void)unused;
    HMODULE self;
    current = TlsAlloc();
    return current != TLS_OUT_OF_INDEXES
           && GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_PIN | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, (LPCSTR)&current, &self)
           && AddVectoredExceptionHandler(1, handle);
}

i64 guarded(thunk *function, i64 kernel, void *const *pointers, const word *words) {
    struct recovery recovery;
    recovery.faulted = false;
    TlsSetValue(current, &recovery);
    RtlCaptureContext(&recovery.context);
    i64 result = recovery.faulted ? FAULT : distinct(function(kernel, pointers, words));
    TlsSetValue(current, NULL);
    return result;
}

#else
#include <dlfcn.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>

/* The library links to no C library, so that it needs no particular version. These come from the one that the JVM has loaded. */
#ifdef __linux__
#pragma weak _longjmp
#pragma weak _setjmp
#pragma weak dladdr
#pragma weak dlopen
#pragma weak pthread_getspecific
#pragma weak pthread_key_create
#pragma weak pthread_setspecific
#pragma weak pthread_sigmask
#pragma weak sigaction
#endif

static pthread_key_t current;
static struct sigaction previous;

static void handle(int number, siginfo_t *info, void *context) {
    jmp_buf *recovery = pthread_getspecific(current);
    if (recovery) {
        pthread_sigmask(SIG_SETMASK, &((ucontext_t *)context)->uc_sigmask, NULL);
        _longjmp(*recovery, 1);
    } else if (previous.sa_handler == SIG_DFL || previous.sa_handler == SIG_IGN) {
        /* The instruction faults again, and the system then does what it would have done. */
        sigaction(number, &previous, NULL);
    } else if (previous.sa_flags & SA_SIGINFO) {
        previous.sa_sigaction(number, info, context);
    } else {
        previous.sa_handler(number);
    }
}

/* Another library may install a handler that passes faults on to this one, so this library is never unloaded afterwards. */
EXPORT int32_t himada_install_guard(int32_t unused) {
    (void)unused;
    Dl_info self;
    if (!dladdr(&current, &self) || !dlopen(self.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE) || pthread_key_create(&current, NULL)
        || sigaction(SIGBUS, NULL, &previous)) {
        return false;
    }
    static struct sigaction ours;
    sigaction(SIGBUS, NULL, &ours);
    ours.sa_sigaction = handle;
    ours.sa_flags |= SA_SIGINFO;
    return !sigaction(SIGBUS, &ours, &previous);
}

i64 guarded(thunk *function, i64 kernel, void *const *pointers, const word *words) {
    jmp_buf recovery;
    volatile i64 result = FAULT;
    if (!_setjmp(recovery)) {
        pthread_setspecific(current, &recovery);
        result = distinct(function(kernel, pointers, words));
    }
    pthread_setspecific(current, NULL);
    return result;
}
#endif
