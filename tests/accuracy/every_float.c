/* Checks the functions of one argument on all 2^32 floats, against the device's double function,
 * which accuracy.c vouches for. It takes minutes, so CTest does not run it.
 *
 * Usage: test_every_float [FUNCTION]... */
#include "functions.h"

#include "support/device.h"
#include "support/files.h"
#include "support/test.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    ITEMS = 1 << 16
};

static bool is_approximation_of_x(const function *tested) {
    size_t length = strlen(tested->name);
    return tested->has_special_values && tested->bound_ulp > 0 &&
           strncmp(tested->expression, tested->name, length) == 0 &&
           strcmp(tested->expression + length, "(x)") == 0;
}

static float worst_error(rn_device *device, const function *tested) {
    char text[2048];
    snprintf(text, sizeof text, "#define FUNCTION %s\n%s", tested->name, test_files[0].bytes);
    rn_program *program;
    rn_buffer *buffer;
    float *errors = test_zeroed(ITEMS, sizeof *errors);
    ASSERT_OK(rn_program_from_text(device, text, &program));
    ASSERT_OK(rn_buffer_create(device, &(rn_buffer_desc){RN_F32, .extent = {ITEMS}}, &buffer));
    ASSERT_OK(RN_LAUNCH(rn_program_kernel(program, 0), RN_GLOBAL(ITEMS), buffer));
    ASSERT_OK(rn_buffer_read(NULL, buffer, 0, ITEMS * sizeof *errors, errors));
    float worst = 0;
    for (size_t i = 0; i < ITEMS; i++)
        worst = fmaxf(worst, errors[i]);
    free(errors);
    rn_buffer_release(buffer);
    rn_program_release(program);
    return worst;
}

static void every_float_is_within_bounds(void **state) {
    rn_device *device = test_open_device();
    size_t swept = 0;
    size_t failed = 0;
    for (const function *tested = functions; tested < functions + function_count; tested++) {
        if (!function_is_named(tested, *state) || !is_approximation_of_x(tested))
            continue;
        float error = worst_error(device, tested);
        printf("float  %-18s %7.2f of %g ulp\n", tested->name, error, tested->bound_ulp);
        swept++;
        failed += error > tested->bound_ulp;
    }
    rn_device_release(device);
    assert_int_not_equal(swept, 0);
    assert_int_equal(failed, 0);
}

int main(int argc, char **argv) {
    (void)argc;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(every_float_is_within_bounds, argv + 1),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
