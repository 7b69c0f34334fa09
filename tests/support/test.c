/* Ways for a test to end early. */
#include "support/test.h"

#include <stdio.h>
#include <stdlib.h>

static void PRINTF_LIKE(2, 0) print_line(const char *label, const char *format, va_list arguments) {
    printf("%s: ", label);
    vprintf(format, arguments);
    printf("\n");
    (void)fflush(stdout);
}

void test_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_line("Failed", format, arguments);
    va_end(arguments);
    fail();
    abort();
}

void test_skip(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_line("Skipped", format, arguments);
    va_end(arguments);
    skip();
    abort();
}

void test_skip_program(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_line("Skipped", format, arguments);
    va_end(arguments);
    exit(TEST_EXIT_SKIPPED);
}

void *test_zeroed(size_t count, size_t item_bytes) {
    void *memory = calloc(count ? count : 1, item_bytes);
    if (!memory)
        test_fail("no memory for %zu items of %zu bytes", count, item_bytes);
    return memory;
}
