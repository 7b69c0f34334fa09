/* Eight threads on one device and one program. CI also runs this under ThreadSanitizer. */
#include "load/errands.h"

#include <pthread.h>
#include <stdio.h>

enum {
    THREADS = 8,
    ROUNDS = 4,
};

typedef struct worker {
    pthread_t thread;
    uint32_t index;
    char failure[400];
} worker;

static rn_device *device;
static rn_program *program;

/* Pairs of threads start at the same errand, so that they also compile the same kernels at once. */
static void *work(void *context) {
    worker *self = context;
    for (uint32_t turn = 0; turn < ROUNDS * ERRAND_COUNT && !self->failure[0]; turn++) {
        const errand which = (errand)((turn + self->index / 2 * 2) % ERRAND_COUNT);
        const rn_status status = errand_run(which, device, program);
        if (status != RN_OK)
            snprintf(self->failure, sizeof self->failure, "errand %d gave %d: %s", which, status,
                     rn_error_message());
        if (turn % THREADS == self->index)
            rn_algo_trim(device);
    }
    return NULL;
}

static void every_part_is_used_at_once(void **state) {
    (void)state;
    worker workers[THREADS] = {0};
    ASSERT_OK(errand_load_program(device, &program));
    for (uint32_t i = 0; i < THREADS; i++) {
        workers[i].index = i;
        assert_int_equal(pthread_create(&workers[i].thread, NULL, work, &workers[i]), 0);
    }
    for (uint32_t i = 0; i < THREADS; i++)
        assert_int_equal(pthread_join(workers[i].thread, NULL), 0);
    rn_program_release(program);
    for (uint32_t i = 0; i < THREADS; i++)
        assert_string_equal(workers[i].failure, "");
}

int main(void) {
    const struct CMUnitTest threads[] = {cmocka_unit_test(every_part_is_used_at_once)};
    device = test_open_device();
    const int failures = cmocka_run_group_tests(threads, NULL, NULL);
    rn_device_release(device);
    return failures;
}
