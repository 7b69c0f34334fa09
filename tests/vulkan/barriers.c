/* Where the Vulkan back end puts barriers. The validation layers cannot see accesses through device
 * addresses, and a software driver runs one command at a time, so neither would miss one. */
#include "backends/vulkan/hazards.h"
#include "support/test.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool needs_barrier(hazard_set *pending, uint64_t address, uint64_t size_bytes, bool writes) {
    hazard_set command = {0};
    hazards_add(&command, (reach){address, size_bytes}, writes);
    return hazards_admit(pending, &command);
}

static void only_conflicting_commands_are_separated(void **state) {
    (void)state;
    hazard_set pending = {0};
    assert_false(needs_barrier(&pending, 100, 100, false));
    assert_false(needs_barrier(&pending, 100, 100, false));
    assert_false(needs_barrier(&pending, 200, 100, true));
    assert_true(needs_barrier(&pending, 199, 1, true));   /* a write after a read */
    assert_false(needs_barrier(&pending, 200, 1, false)); /* that barrier covered this write */
    assert_true(needs_barrier(&pending, 199, 1, true));   /* a write after a write */
    assert_true(needs_barrier(&pending, 0, 200, false));  /* a read after a write */
}

static void no_use_is_forgotten(void **state) {
    (void)state;
    for (uint64_t count = 1; count < (uint64_t)3 * HAZARDS_MAX_USES; count++) {
        hazard_set pending = {0};
        uint64_t oldest = 0; /* since the last barrier */
        for (uint64_t i = 0; i < count; i++)
            oldest = needs_barrier(&pending, i * 16, 16, true) ? i : oldest;
        assert_true(needs_barrier(&pending, oldest * 16, 1, false));
    }
}

static kernel_footprint footprint(const char *body) {
    char kernel[256];
    snprintf(kernel, sizeof kernel,
             "kernel void f(global int *a, global int *b, global const int *c, int n) { %s; }",
             body);
    const front_source source = {
        .file = {.name = "test.cl", .bytes = kernel, .length = (uint32_t)strlen(kernel)}};
    compiler_unit *unit = NULL;
    compiler_output output;
    ASSERT_OK(compiler_parse(&source, 1, &unit));
    ASSERT_OK(
        compiler_generate(unit, &(uint32_t){0}, 1, COMPILER_GLSL, &(compiler_variant){0}, &output));
    free(output.text);
    compiler_free(unit);
    return output.plan.footprint;
}

static void writes_are_found_in_the_code(void **state) {
    (void)state;
    assert_int_equal(footprint("a[n] = b[n] + c[n]").written_params, 1);
    assert_int_equal(footprint("(n ? a : b)[0] = c[0]").written_params, 3);
    assert_int_equal(footprint("atomic_inc(b)").written_params, 2);
    assert_int_equal(footprint("*(global int *)c = 1").written_params, 4);
    assert_int_equal(
        footprint("global int *p = a; while (*p) { *p = 0; p = b + n++; }").written_params, 3);
}

static void pointers_from_elsewhere_may_touch_anything(void **state) {
    (void)state;
    assert_false(footprint("a[c[n]] = b[n]").goes_elsewhere);
    assert_true(footprint("a[0] = **(global int *global *)b").goes_elsewhere);
    assert_true(footprint("*(global int *)((ulong)n << 32) = 1").goes_elsewhere);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_conflicting_commands_are_separated),
        cmocka_unit_test(no_use_is_forgotten),
        cmocka_unit_test(writes_are_found_in_the_code),
        cmocka_unit_test(pointers_from_elsewhere_may_touch_anything),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
