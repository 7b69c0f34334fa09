/* Sweeps the floating-point built-ins on RUNNEL_DEVICE against their references.
 *
 * Usage: test_accuracy [BATCHES [FUNCTION]...]
 * With a number of batches it also prints each function's worst error. */
#include "functions.h"

#include "support/device.h"
#include "support/files.h"
#include "support/test.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Several functions share a kernel, because starting the C compiler costs more than a sweep. */
enum {
    BATCH_ITEMS = 1 << 14,
    GROUP_FUNCTIONS = 16
};

typedef struct options {
    uint64_t batch_count;
    bool prints_errors;
    char **names; /* null-terminated; empty for all */
} options;

typedef struct worst_case {
    const function *tested;
    double error_ulp, result;
    arguments given;
} worst_case;

typedef struct sweep {
    rn_device *device;
    format type;
    rn_buffer *given, *halves, *results;
    arguments given_on_host[BATCH_ITEMS];
    float_arguments floats_on_host[BATCH_ITEMS];
    union {
        double doubles[BATCH_ITEMS];
        float floats[BATCH_ITEMS];
    } results_on_host;
} sweep;

static bool is_float(format type) {
    return type.digits == float_format.digits;
}

static bool is_chosen(const options *chosen, const function *tested, format type) {
    return function_is_named(tested, chosen->names) && (!tested->is_float_only || is_float(type));
}

static bool needs_streams(const sweep *run) {
    return !(rn_device_describe(run->device)->features & RN_FEATURE_COMPUTE);
}

static rn_program *compile_group(const sweep *run, const worst_case *group, size_t count) {
    char *text = NULL;
    size_t text_bytes = 0;
    FILE *source = open_memstream(&text, &text_bytes);
    assert_non_null(source);
    fprintf(source, "#define real %s\n#define CASES", run->type.name);
    for (size_t i = 0; i < count; i++)
        fprintf(source, " case %zu: result = %s; break;", i, group[i].tested->expression);
    fprintf(source, "\n%s", test_files[needs_streams(run)].bytes);
    assert_int_equal(fclose(source), 0);
    rn_program *program;
    ASSERT_OK(rn_program_from_text(run->device, text, &program));
    free(text);
    return program;
}

static bool is_tiny(exact value) {
    return value != 0 && fabsl(value) <= FLT_MIN;
}

static bool is_ieee(const sweep *run) {
    return !is_float(run->type) ||
           rn_device_describe(run->device)->features & RN_FEATURE_IEEE_FLOATS;
}

/* OpenCL lets a device flush a subnormal operand or result. Remainders have such steps between. */
static bool may_be_flushed(const sweep *run, const function *tested, const arguments *given) {
    bool is_remainder = strstr(tested->name, "fmod") || strstr(tested->name, "rem");
    bool has_floats = is_float(run->type) || strstr(tested->name, "convert_float");
    return has_floats && !(rn_device_describe(run->device)->features & RN_FEATURE_IEEE_FLOATS) &&
           ((is_remainder && fabs(given->y) < 0x1p-102) || is_tiny(given->x) || is_tiny(given->y) ||
            is_tiny(given->z) || is_tiny(function_reference(tested, run->type, given)));
}

/* The table's bounds for these two are stricter than OpenCL's. */
static double bound_of(const sweep *run, const function *tested) {
    if (!is_ieee(run) && strcmp(tested->name, "divide") == 0)
        return 2.5;
    return !is_ieee(run) && strcmp(tested->name, "sqrt") == 0 ? 3 : tested->bound_ulp;
}

static void measure_batch(sweep *run, rn_kernel *kernel, size_t which, worst_case *worst) {
    const rn_substream batch = {.extent = {BATCH_ITEMS}};
    ASSERT_OK(needs_streams(run) ? RN_RUN(kernel, which, rn_arg_substream(run->given, &batch),
                                          rn_arg_substream(run->results, &batch))
                                 : RN_LAUNCH(kernel, RN_GLOBAL(BATCH_ITEMS), which, run->given,
                                             run->halves, run->results));
    ASSERT_OK(
        rn_buffer_read(NULL, run->results, 0, sizeof run->results_on_host, &run->results_on_host));
    for (size_t i = 0; i < BATCH_ITEMS; i++) {
        const arguments *given = &run->given_on_host[i];
        double result =
            is_float(run->type) ? run->results_on_host.floats[i] : run->results_on_host.doubles[i];
        double error = function_error(worst->tested, run->type, given, result);
        if (error > worst->error_ulp && !may_be_flushed(run, worst->tested, given))
            *worst = (worst_case){worst->tested, error, result, *given};
    }
}

static void send_arguments(sweep *run) {
    if (!is_float(run->type)) {
        ASSERT_OK(
            rn_buffer_write(NULL, run->given, 0, sizeof run->given_on_host, run->given_on_host));
        return;
    }
    arguments_narrow(run->given_on_host, BATCH_ITEMS, run->floats_on_host);
    ASSERT_OK(
        rn_buffer_write(NULL, run->given, 0, sizeof run->floats_on_host, run->floats_on_host));
}

static void measure_group(sweep *run, worst_case *group, size_t count, uint64_t batch_count) {
    rn_program *program = compile_group(run, group, count);
    for (uint64_t batch = 0; batch < batch_count; batch++) {
        arguments_fill(run->given_on_host, BATCH_ITEMS, run->type, batch);
        send_arguments(run);
        for (size_t i = 0; i < count; i++)
            measure_batch(run, rn_program_kernel(program, 0), i, &group[i]);
    }
    rn_program_release(program);
}

static bool report(const sweep *run, const worst_case *worst, bool prints_errors) {
    const format type = run->type;
    const function *tested = worst->tested;
    const arguments *given = &worst->given;
    bool is_within = worst->error_ulp <= bound_of(run, tested);
    if (prints_errors || !is_within)
        printf("%-6s %-18s %7.2f of %g ulp\n", type.name, tested->name, worst->error_ulp,
               bound_of(run, tested));
    if (!is_within)
        printf("  FAILED: %s is %a, not %La, at x=%a y=%a z=%a n=%d m=%#llx\n", tested->expression,
               worst->result, function_reference(tested, type, given), given->x, given->y, given->z,
               given->n, (unsigned long long)given->m);
    return is_within;
}

static rn_buffer *create_buffer(rn_device *device, size_t size_bytes) {
    rn_buffer *buffer;
    ASSERT_OK(rn_buffer_create(device, &(rn_buffer_desc){.extent = {size_bytes}}, &buffer));
    return buffer;
}

static void sweep_format(const options *chosen, format type) {
    rn_device *device = test_open_device();
    if (!is_float(type) && !(rn_device_describe(device)->features & RN_FEATURE_DOUBLE)) {
        rn_device_release(device);
        test_skip("the device lacks double precision");
    }
    sweep *run = test_zeroed(1, sizeof *run);
    run->device = device;
    run->type = type;
    run->given = create_buffer(run->device, is_float(type) ? sizeof run->floats_on_host
                                                           : sizeof run->given_on_host);
    run->halves = create_buffer(run->device, BATCH_ITEMS * sizeof(uint16_t));
    run->results = create_buffer(run->device, sizeof run->results_on_host);
    size_t swept = 0;
    size_t failed = 0;
    for (size_t next = 0; next < function_count;) {
        worst_case group[GROUP_FUNCTIONS];
        size_t count = 0;
        for (; next < function_count && count < GROUP_FUNCTIONS; next++)
            if (is_chosen(chosen, &functions[next], type))
                group[count++] = (worst_case){.tested = &functions[next]};
        if (count > 0)
            measure_group(run, group, count, chosen->batch_count);
        for (size_t i = 0; i < count; i++)
            failed += !report(run, &group[i], chosen->prints_errors);
        swept += count;
    }
    rn_buffer_release(run->given);
    rn_buffer_release(run->halves);
    rn_buffer_release(run->results);
    rn_device_release(run->device);
    free(run);
    if (swept == 0)
        test_skip("no %s function has one of those names", type.name);
    assert_int_equal(failed, 0);
}

static void floats_are_within_bounds(void **state) {
    sweep_format(*state, float_format);
}

static void doubles_are_within_bounds(void **state) {
    sweep_format(*state, double_format);
}

int main(int argc, char **argv) {
    options chosen = {.batch_count = 2, .names = argv + argc};
    if (argc > 1)
        chosen = (options){strtoull(argv[1], NULL, 10), true, argv + 2};
    if (chosen.batch_count == 0) {
        fprintf(stderr, "usage: %s [BATCHES [FUNCTION]...]\n", argv[0]);
        return 2;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(floats_are_within_bounds, &chosen),
        cmocka_unit_test_prestate(doubles_are_within_bounds, &chosen),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
