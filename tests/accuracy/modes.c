/* Checks that the floating-point built-ins give the same bits in both modes on RUNNEL_DEVICE.
 *
 * Usage: test_mode_agreement [FUNCTION]...
 * One tiny operand may send a whole launch to compute mode, so each launch has only a few. */
#include "functions.h"

#include "support/device.h"
#include "support/files.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    ITEMS = 1 << 13,
    LAUNCH_ITEMS = 4
};

static rn_device *device;
static arguments given[ITEMS];

static rn_buffer *create_buffer(size_t size_bytes, const void *data) {
    rn_buffer *buffer = NULL;
    ASSERT_OK(
        rn_buffer_create(device, &(rn_buffer_desc){.extent = {size_bytes}, .data = data}, &buffer));
    return buffer;
}

static void evaluate(rn_kernel *kernel, rn_mode mode, rn_buffer *operands, float results[ITEMS]) {
    rn_buffer *buffer = create_buffer(sizeof(float[ITEMS]), NULL);
    const size_t step = mode == RN_MODE_FRAGMENT ? LAUNCH_ITEMS : ITEMS;
    for (size_t first = 0; first < ITEMS; first += step) {
        const rn_substream part = {{first}, {step}};
        ASSERT_OK(RN_LAUNCH(kernel, &(rn_launch_desc){.mode = mode}, 0,
                            rn_arg_substream(operands, &part), rn_arg_substream(buffer, &part)));
    }
    ASSERT_OK(rn_buffer_read(NULL, buffer, 0, sizeof(float[ITEMS]), results));
    rn_buffer_release(buffer);
}

static bool agrees(const function *tested, rn_buffer *operands) {
    char *text = NULL;
    assert_true(asprintf(&text, "#define real float\n#define CASES default: result = %s;\n%s",
                         tested->expression, test_files[0].bytes) > 0);
    rn_program *program = NULL;
    ASSERT_OK(rn_program_from_text(device, text, &program));
    free(text);
    static float computed[ITEMS], drawn[ITEMS];
    evaluate(rn_program_kernel(program, 0), RN_MODE_COMPUTE, operands, computed);
    evaluate(rn_program_kernel(program, 0), RN_MODE_FRAGMENT, operands, drawn);
    rn_program_release(program);
    for (size_t i = 0; i < ITEMS; i++) {
        if ((computed[i] == drawn[i] && signbit(computed[i]) == signbit(drawn[i])) ||
            (isnan(computed[i]) && isnan(drawn[i])))
            continue;
        printf("%s is %a as compute and %a as a fragment, at x=%a y=%a z=%a n=%d\n",
               tested->expression, computed[i], drawn[i], given[i].x, given[i].y, given[i].z,
               given[i].n);
        return false;
    }
    return true;
}

static void functions_agree(void **state) {
    static float_arguments narrowed[ITEMS];
    arguments_fill(given, ITEMS, float_format, 0);
    arguments_narrow(given, ITEMS, narrowed);
    rn_buffer *operands = create_buffer(sizeof narrowed, narrowed);
    size_t tested = 0, agreed = 0;
    for (size_t i = 0; i < function_count; i++) {
        if (function_is_named(&functions[i], *state)) {
            tested++;
            agreed += agrees(&functions[i], operands);
        }
    }
    rn_buffer_release(operands);
    assert_true(tested > 0);
    assert_int_equal(agreed, tested);
}

int main(int argc, char **argv) {
    (void)argc;
    device = test_open_device();
    const uint32_t both = RN_FEATURE_COMPUTE | RN_FEATURE_FRAGMENT;
    if ((rn_device_describe(device)->features & both) != both)
        test_skip_program("the device has one mode");
    const struct CMUnitTest tests[] = {cmocka_unit_test_prestate(functions_agree, argv + 1)};
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    rn_device_release(device);
    return failures;
}
