/* Runs whole CUDA C programs' kernels on RUNNEL_DEVICE. An argument is a pattern for their names.
 */
#include "cuda/trial.h"
#include "support/device.h"

#include <stdlib.h>

static int run_group(rn_device *device, const char *name, CMUnitTestFunction test) {
    trial *trials = test_zeroed(cuda_program_count, sizeof *trials);
    struct CMUnitTest *tests = test_zeroed(cuda_program_count, sizeof *tests);
    for (size_t i = 0; i < cuda_program_count; i++) {
        trials[i] = (trial){&cuda_programs[i], .device = device};
        tests[i] =
            (struct CMUnitTest){cuda_programs[i].name, test, NULL, trial_release, &trials[i]};
    }
    int failure_count = test_run_group(device, name, tests, cuda_program_count);
    free(tests);
    free(trials);
    return failure_count;
}

int main(int argc, char **argv) {
    rn_device *device = test_open_device();
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    int failure_count = run_group(device, "CUDA programs", trial_against_plain_c) +
                        run_group(device, "CUDA programs against nvcc", trial_against_nvcc);
    rn_device_release(device);
    return failure_count != 0;
}
