/* cmocka with the headers that it needs, and skips that give their reason. */
#ifndef RUNNEL_TESTS_SUPPORT_TEST_H
#define RUNNEL_TESTS_SUPPORT_TEST_H

#include "base/error.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

enum {
    TEST_EXIT_SKIPPED = 77
};

/* Ends the running test as failed. Unlike fail_msg(), analysers know that it does not return. */
_Noreturn void test_fail(const char *format, ...) PRINTF_LIKE(1, 2);

/* Ends the running test as skipped. CTest repeats the reason after its summary. */
_Noreturn void test_skip(const char *format, ...) PRINTF_LIKE(1, 2);

/* Ends the whole program as skipped, likewise. */
_Noreturn void test_skip_program(const char *format, ...) PRINTF_LIKE(1, 2);

/* Zeroed memory for free(); never null. */
__attribute__((returns_nonnull)) void *test_zeroed(size_t count, size_t item_bytes);

/* Fails with the library's message unless `call` gives RN_OK. */
#define ASSERT_OK(call)                                                                            \
    ((call) == RN_OK ? (void)0                                                                     \
                     : test_fail("%s:%d: %s: %s", __FILE__, __LINE__, #call, rn_error_message()))

#endif
