#include "fail.h"

#include <err.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    HUGE_PAGE_BYTES = 1 << 21
};

void fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    verrx(EXIT_BAD_INPUT, format, arguments);
}

void fail_usage(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vwarnx(format, arguments);
    va_end(arguments);
    fputs("Try 'runnel --help'.\n", stderr);
    exit(EXIT_BAD_USAGE);
}

void fail_file(const char *path) {
    err(EXIT_BAD_INPUT, "%s", path);
}

void check(rn_status status) {
    if (status == RN_OK)
        return;
    const char *message = rn_error_message();
    if (strstr(message, ": error: ")) /* it starts with a place, which editors look for */
        fprintf(stderr, "%s\n", message);
    else
        warnx("%s", message);
    bool is_device = status == RN_ERROR_NO_DEVICE || status == RN_ERROR_UNSUPPORTED;
    exit(is_device ? EXIT_NO_DEVICE : EXIT_BAD_INPUT);
}

void *allocate(size_t count, size_t item_bytes) {
    void *memory = calloc(count ? count : 1, item_bytes ? item_bytes : 1);
    if (!memory)
        fail("out of memory");
    /* Faulting a large image in by small pages takes longer than compressing it. */
    size_t size_bytes = count * item_bytes, skipped = -(uintptr_t)memory % HUGE_PAGE_BYTES;
    if (size_bytes >= skipped + HUGE_PAGE_BYTES)
        madvise((char *)memory + skipped, size_bytes - skipped, MADV_HUGEPAGE);
    return memory;
}
