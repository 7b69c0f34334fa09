/* Reductions, against a model that brackets each block as a perfect binary tree. */
#include "streams/fixture.h"
#include "streams/sample.h"

#include <pthread.h>
#include <string.h>

enum {
    SWEEP_CASES = 160,
    THREADS = 3
};

typedef union element {
    uint8_t byte;
    uint32_t words[3];
    float real;
} element;

typedef struct folding {
    const char *kernel;
    rn_scalar scalar; /* untyped: a struct of three words */
    element (*join)(element left, element right);
} folding;

static uint32_t composed(uint32_t left, uint32_t right, uint32_t half_bits) {
    const uint32_t mask = (1U << half_bits) - 1, scale = right >> half_bits | 1;
    return (left >> half_bits | 1) * scale << half_bits | (((left & mask) * scale + right) & mask);
}

static element join_words(element left, element right) {
    return (element){.words = {composed(left.words[0], right.words[0], 16)}};
}

static element join_bytes(element left, element right) {
    return (element){.byte = (uint8_t)composed(left.byte, right.byte, 4)};
}

static element join_structs(element left, element right) {
    const uint32_t *l = left.words, *r = right.words;
    return (element){.words = {(l[0] | 1) * (r[0] | 1), l[1] * (r[0] | 1) + r[1], l[2] + r[2]}};
}

static element join_reals(element left, element right) {
    return (element){.real = left.real + right.real};
}

static const folding WORDS = {"compose", RN_U32, join_words},
                     BYTES = {"compose_bytes", RN_U8, join_bytes},
                     STRUCTS = {"compose_structs", RN_UNTYPED, join_structs},
                     REALS = {"sum", RN_F32, join_reals};

typedef struct block {
    const folding *how;
    const sample *input;
    sample shape;
    position corner;
} block;

static element fold(const block *self, size_t first, size_t count) {
    if (count > 1) {
        size_t half = 1;
        while (2 * half < count)
            half *= 2;
        return self->how->join(fold(self, first, half), fold(self, first + half, count - half));
    }
    position at = sample_position(&self->shape, first);
    for (uint32_t axis = 0; axis < RN_MAX_RANK; axis++)
        at.at[axis] += self->corner.at[axis];
    element value = {0};
    memcpy(&value, sample_at(self->input, at), self->input->element_bytes);
    return value;
}

static void expect_folds(const folding *how, const sample *a, const sample *r) {
    block each = {how, a, .corner = {{0}}};
    for (uint32_t axis = 0; axis < RN_MAX_RANK; axis++)
        each.shape.extent[axis] = a->extent[axis] / r->extent[axis];
    for (size_t i = 0; i < r->count; i++) {
        each.corner = sample_resized(a, r, sample_position(r, i));
        const element value = fold(&each, 0, a->count / r->count);
        memcpy(sample_nth(r, i), &value, r->element_bytes);
    }
}

/* Floats get fractions, so that each bracketing rounds in its own way. */
static sample *sample_for(const folding *how, const char *shape) {
    if (how->scalar == RN_UNTYPED)
        return sample_of_structs(sizeof(element), shape);
    sample *self = sample_of(how->scalar, 1, shape);
    for (size_t i = 0; how->scalar == RN_F32 && i < self->count; i++)
        NTH(float, self, i) = (NTH(float, self, i) + 100.5F) / 7;
    sample_write(self);
    return self;
}

static void check_fold(const folding *how, const char *input_shape, const char *result_shape) {
    sample *a = sample_for(how, input_shape), *r = sample_for(how, result_shape);
    LAUNCH(how->kernel, a->arg, r->arg);
    expect_folds(how, a, r);
    r->shape = input_shape;
    sample_check(r);
    sample_release_all();
}

static void test_whole_streams_fold_in_order(void **state) {
    (void)state;
    static const char *const shapes[] = {"1", "4097", "7x11x13x17", "1100003"};
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        check_fold(&WORDS, shapes[i], "1");
    check_fold(&BYTES, "16383", "1");
    check_fold(&STRUCTS, "1001", "1");
}

static void test_floats_round_as_one_tree(void **state) {
    (void)state;
    check_fold(&REALS, "1024x1024", "1");
    check_fold(&REALS, "300x301[2:299,5:296]", "5[3:4]");
}

static void test_blocks_fold_apart(void **state) {
    (void)state;
    check_fold(&WORDS, "13x1001", "13x1");          /* rows */
    check_fold(&WORDS, "251x70", "70");             /* columns */
    check_fold(&WORDS, "18x201", "9x70[2:8,1:68]"); /* 3x3 */
    check_fold(&BYTES, "50x41x3", "3");             /* channels */
    check_fold(&BYTES, "4x6x10x14", "2x2x2x2");
}

static void test_values_and_gathers_take_part(void **state) {
    (void)state;
    sample *index = sample_of(RN_U32, 1, "1000"), *keys = sample_of(RN_U32, 1, "1000");
    sample *best = sample_of(RN_U32, 1, "1");
    uint32_t first = 0;
    for (uint32_t i = 0; i < index->count; i++) {
        NTH(uint32_t, index, i) = i;
        first = (NTH(uint32_t, keys, i) & 63) > (NTH(uint32_t, keys, first) & 63) ? i : first;
    }
    sample_write(index);
    LAUNCH("first_best", index->arg, keys->arg, 63, best->arg);
    NTH(uint32_t, best, 0) = first;
    sample_check(best);
}

typedef struct job {
    rn_kernel *kernel;
    rn_launch_desc desc;
    sample *input, *result;
    rn_status status;
} job;

static void *fold_often(void *context) {
    job *self = context;
    for (int i = 0; i < 20 && self->status == RN_OK; i++)
        self->status = RN_LAUNCH(self->kernel, &self->desc, self->input->arg, self->result->arg);
    return NULL;
}

/* Passes hand their parts on through memory that the runtime keeps. */
static void test_threads_queues_and_sequences_keep_their_parts_apart(void **state) {
    (void)state;
    job jobs[THREADS + 1] = {0};
    pthread_t threads[COUNT_OF(jobs)];
    rn_sequence *sequence = NULL;
    ASSERT_OK(rn_queue_create(fixture_device, &jobs[0].desc.queue));
    ASSERT_OK(rn_sequence_create(fixture_device, &sequence));
    jobs[THREADS].desc.queue = rn_sequence_queue(sequence);
    for (size_t i = 0; i < COUNT_OF(jobs); i++) {
        jobs[i].kernel = fixture_kernel(WORDS.kernel);
        jobs[i].input = sample_for(&WORDS, "7x11x13x17");
        jobs[i].result = sample_for(&WORDS, "1");
        assert_int_equal(pthread_create(&threads[i], NULL, fold_often, &jobs[i]), 0);
    }
    for (size_t i = 0; i < COUNT_OF(jobs); i++)
        pthread_join(threads[i], NULL);
    ASSERT_OK(rn_sequence_run(NULL, sequence));
    ASSERT_OK(rn_queue_finish(jobs[0].desc.queue));
    for (size_t i = 0; i < COUNT_OF(jobs); i++) {
        assert_int_equal(jobs[i].status, RN_OK);
        expect_folds(&WORDS, jobs[i].input, jobs[i].result);
        sample_check(jobs[i].result);
    }
    rn_sequence_release(sequence);
    rn_queue_release(jobs[0].desc.queue);
}

int run_reduction_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_whole_streams_fold_in_order),
        cmocka_unit_test(test_floats_round_as_one_tree),
        cmocka_unit_test(test_blocks_fold_apart),
        cmocka_unit_test(test_values_and_gathers_take_part),
        cmocka_unit_test(test_threads_queues_and_sequences_keep_their_parts_apart),
    };
    return RUN_GROUP("reductions", tests);
}

static size_t random_extent(seeded *random, uint32_t most) {
    if (seeded_chance(random, 30))
        return 1;
    const uint32_t extent = 1 + seeded_below(random, most);
    return seeded_chance(random, 40) ? 1U << (31 - __builtin_clz(extent)) : extent;
}

static void test_random_blocks(void **state) {
    (void)state;
    static const folding *const foldings[] = {&WORDS, &BYTES, &STRUCTS, &REALS};
    static const uint32_t most_by_rank[] = {0, 30000, 300, 20, 6};
    seeded random = {13};
    for (uint32_t i = 0; i < SWEEP_CASES; i++) {
        const uint32_t rank = 1 + seeded_below(&random, RN_MAX_RANK);
        size_t input[RN_MAX_RANK], result[RN_MAX_RANK];
        for (uint32_t axis = 0; axis < rank; axis++) {
            result[axis] = random_extent(&random, axis ? 3 : 20);
            input[axis] = result[axis] * random_extent(&random, most_by_rank[rank]);
        }
        const shape_name a = sample_name_shape(&random, input, rank),
                         r = sample_name_shape(&random, result, rank);
        print_message("%s -> %s\n", a.text, r.text);
        check_fold(foldings[i % COUNT_OF(foldings)], a.text, r.text);
    }
}

int run_reduction_sweep(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_random_blocks)};
    return RUN_GROUP("random reductions", tests);
}
