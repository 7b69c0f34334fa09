/* Each of the library's allocations fails in turn. The linker sends its calls here; the sanitised
 * build finds what leaks on the way out. */
#include "load/errands.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

static _Atomic int64_t calls_left; /* the call that takes it from 1 to 0 fails */

#define FAILING(type, name, failure, parameters, ...)                                              \
    type real_##name parameters __asm__("__real_" #name);                                          \
    type failing_##name parameters __asm__("__wrap_" #name);                                       \
    type failing_##name parameters {                                                               \
        if (--calls_left)                                                                          \
            return real_##name(__VA_ARGS__);                                                       \
        errno = ENOMEM;                                                                            \
        return failure;                                                                            \
    }

/* NOLINTBEGIN(performance-no-int-to-ptr): MAP_FAILED */
FAILING(void *, malloc, NULL, (size_t n), n)
FAILING(void *, calloc, NULL, (size_t n, size_t size), n, size)
FAILING(void *, reallocarray, NULL, (void *old, size_t n, size_t size), old, n, size)
FAILING(void *, aligned_alloc, NULL, (size_t align, size_t n), align, n)
FAILING(char *, strdup, NULL, (const char *text), text)
FAILING(FILE *, open_memstream, NULL, (char **text, size_t *size), text, size)
FAILING(void *, mmap, MAP_FAILED, (void *at, size_t n, int access, int flags, int file, off_t from),
        at, n, access, flags, file, from)
FAILING(int, pthread_create, EAGAIN,
        (pthread_t * thread, const pthread_attr_t *options, void *(*run)(void *), void *context),
        thread, options, run, context)
/* NOLINTEND(performance-no-int-to-ptr) */

static void expect_right_or_refused(rn_status status, errand which, int64_t place) {
    if (status != RN_OK && (status != RN_ERROR_MEMORY || !strstr(rn_error_message(), "memory")))
        test_fail("errand %d gave %d when allocation %jd failed: %s", which, status,
                  (intmax_t)place, rn_error_message());
}

/* Gives whether the errand got as far as that allocation. The device must work afterwards. */
static bool fail_one(errand which, int64_t place) {
    rn_device *device = NULL;
    calls_left = place;
    rn_status status = rn_device_open("cpu", &device);
    if (status == RN_OK)
        status = errand_run(which, device, NULL);
    const bool is_reached = atomic_exchange(&calls_left, 0) <= 0;
    expect_right_or_refused(status, which, place);
    if (device && status != RN_OK)
        ASSERT_OK(errand_run(which, device, NULL));
    rn_device_release(device);
    return is_reached;
}

static void fail_each(errand which) {
    int64_t place = 1;
    while (fail_one(which, place))
        place++;
    assert_true(place > 3);
}

static void with_kernels_in_the_cache(void **state) {
    (void)state;
    for (errand which = 0; which < ERRAND_COUNT; which++) {
        ASSERT_OK(errand_run_afresh(which));
        fail_each(which);
    }
}

static void while_compiling(void **state) {
    (void)state;
    setenv("RUNNEL_CACHE_MIB", "0", 1);
    fail_each(ERRAND_KERNEL);
}

int main(void) {
    const struct CMUnitTest allocations[] = {cmocka_unit_test(with_kernels_in_the_cache),
                                             cmocka_unit_test(while_compiling)};
    return cmocka_run_group_tests(allocations, NULL, NULL);
}
