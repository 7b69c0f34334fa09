/* The benchmark's check of results: it must notice a wrong one. */
#include "data.h"
#include "support/test.h"

#include <math.h>
#include <string.h>

static data_pool pool;

/* Makes a reference in which every output byte is 0x3f, and the same result. */
static bench_plan agree_on(const char *name) {
    size_t index = 0;
    while (index < bench_case_count && strcmp(bench_cases[index].name, name) != 0)
        index++;
    assert_true(index < bench_case_count);
    bench_plan plan = bench_plan_make(&bench_cases[index], SIZE_SMALL);
    data_generate(&pool, &plan);
    memset(pool.areas[AREA_REFERENCE], 0x3f, plan.data_bytes);
    memset(pool.areas[AREA_RESULT], 0x3f, plan.data_bytes);
    assert_true(data_reference_is_written(&pool, &plan));
    assert_true(data_result_agrees(&pool, &plan, "test"));
    return plan;
}

static void *end_of_result(const bench_plan *plan, size_t arg_index) {
    const planned_arg *arg = &plan->args[arg_index];
    return pool.areas[AREA_RESULT] + arg->offset_bytes + arg->size_bytes;
}

static void one_wrong_byte_is_noticed(void **state) {
    (void)state;
    bench_plan plan = agree_on("addsat_skewed");
    uint8_t *end = end_of_result(&plan, 2);
    end[-1]++;
    assert_false(data_result_agrees(&pool, &plan, "test"));
}

static void floats_may_differ_by_a_rounding_only(void **state) {
    (void)state;
    bench_plan plan = agree_on("saxpy");
    float *end = end_of_result(&plan, 1);
    end[-1] = nextafterf(end[-1], 1);
    assert_true(data_result_agrees(&pool, &plan, "test"));
    end[-1] += 1e-5F;
    assert_false(data_result_agrees(&pool, &plan, "test"));
    end[-1] = NAN;
    assert_false(data_result_agrees(&pool, &plan, "test"));
}

static void a_reference_that_did_nothing_is_noticed(void **state) {
    (void)state;
    bench_plan plan = agree_on("saxpy");
    memcpy(pool.areas[AREA_REFERENCE], pool.areas[AREA_INITIAL], plan.data_bytes);
    assert_false(data_reference_is_written(&pool, &plan));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_wrong_byte_is_noticed),
        cmocka_unit_test(floats_may_differ_by_a_rounding_only),
        cmocka_unit_test(a_reference_that_did_nothing_is_noticed),
    };
    pool = data_pool_create(SIZE_SMALL);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
