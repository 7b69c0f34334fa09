/* A built-in gives the same bits whether its argument is constant, uniform or varying. */
#include "support/device.h"
#include "support/files.h"
#include "support/test.h"

#include <math.h>
#include <stdio.h>

enum {
    ITEMS = 16,
    CALLS = 3 * 10,
    RESULT_COUNT = 3 * CALLS
};

static bool is_same(double a, double b) {
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

static void folded_scalar_and_vector_results_agree(void **state) {
    char text[4096];
    snprintf(text, sizeof text, "#define real %s\n#define RESULT_COUNT %d\n%s", (char *)*state,
             RESULT_COUNT, test_files[0].bytes);
    rn_device *device = test_open_device();
    rn_program *program;
    rn_buffer *buffer;
    double results[CALLS][3];
    ASSERT_OK(rn_program_from_text(device, text, &program));
    ASSERT_OK(rn_buffer_create(device, &(rn_buffer_desc){RN_F64, .extent = {ITEMS * RESULT_COUNT}},
                               &buffer));
    ASSERT_OK(RN_LAUNCH(rn_program_kernel(program, 0), RN_GLOBAL(ITEMS), 1.0, buffer));
    ASSERT_OK(rn_buffer_read(NULL, buffer, 0, sizeof results, results));
    rn_buffer_release(buffer);
    rn_program_release(program);
    rn_device_release(device);
    assert_true(results[0][0] == 1); /* exp(-0) */
    for (int call = 0; call < CALLS; call++) {
        const double *ways = results[call];
        if (!is_same(ways[0], ways[1]) || !is_same(ways[0], ways[2]))
            test_fail("call %d gives %a, %a and %a", call, ways[0], ways[1], ways[2]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(folded_scalar_and_vector_results_agree, "float"),
        cmocka_unit_test_prestate(folded_scalar_and_vector_results_agree, "double"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
