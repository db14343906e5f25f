/*
 * Calls the AArch64 kernels on behalf of Emulator.java: `server LIBRARY SHARED_FILE`. The file holds a request and then
 * its operands. A byte on standard input says that a request is ready, and one on standard output that it is done.
 */
#include <dlfcn.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

enum action { FIND, READ_INT, CALL_FOR_INTEGER, CALL_FOR_DOUBLE };

struct request {
    int64_t action;
    void *symbol;
    union {
        void *symbol;
        int64_t integer;
        double real;
    } result;
    /* One bit for each integer that is an offset into the file, and is passed as a pointer. */
    int64_t pointers;
    int64_t integers[24];
    double reals[8];
    char name[];
};

/* Linux passes integers and doubles in separate sequences, and a callee ignores any extra, so one call suits all. */
#define EIGHT(a, i) a[i], a[i + 1], a[i + 2], a[i + 3], a[i + 4], a[i + 5], a[i + 6], a[i + 7]
#define CALL(type, r) \
    ((type (*)(int64_t, ...))r->symbol)(EIGHT(r->integers, 0), EIGHT(r->integers, 8), EIGHT(r->integers, 16), EIGHT(r->reals, 0))

static void serve(void *library, struct request *r) {
    for (int i = 0; i < 24; i++) {
        r->integers[i] += r->pointers >> i & 1 ? (int64_t)r : 0;
    }
    if (r->action == FIND) {
        r->result.symbol = dlsym(library, r->name);
    } else if (r->action == READ_INT) {
        r->result.integer = *(const int32_t *)r->symbol;
    } else if (r->action == CALL_FOR_INTEGER) {
        r->result.integer = CALL(int64_t, r);
    } else {
        r->result.real = CALL(double, r);
    }
}

int main(int count, char **args) {
    void *library = count == 3 ? dlopen(args[1], RTLD_NOW) : NULL;
    if (!library) {
        fprintf(stderr, "%s\n", count == 3 ? dlerror() : "usage: server LIBRARY SHARED_FILE");
        return 1;
    }
    int file = open(args[2], O_RDWR);
    void *shared = mmap(NULL, (size_t)lseek(file, 0, SEEK_END), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (shared == MAP_FAILED) {
        perror(args[2]);
        return 1;
    }
    for (char signal; read(STDIN_FILENO, &signal, 1) == 1;) {
        serve(library, shared);
        if (write(STDOUT_FILENO, &signal, 1) != 1) {
            return 1;
        }
    }
    return 0;
}
