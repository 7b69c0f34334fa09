/* Recorded sequences. */
#include "runtime/fixture.h"

#include <pthread.h>

enum {
    COUNT = 1000,
    BYTES = COUNT * sizeof(int32_t),
};

static rn_sequence *new_sequence(void) {
    rn_sequence *sequence = NULL;
    ASSERT_OK(rn_sequence_create(fixture_device, &sequence));
    return sequence;
}

static void record_visits(rn_sequence *sequence, rn_buffer *visits, int times) {
    const rn_launch_desc later = {{COUNT}, .queue = rn_sequence_queue(sequence)};
    for (int i = 0; i < times; i++)
        ASSERT_OK(RN_LAUNCH(fixture_kernel("count_visits"), &later, visits));
}

static void commands_run_only_when_asked_and_in_order(void **state) {
    (void)state;
    rn_sequence *sequence = new_sequence();
    rn_queue *later = rn_sequence_queue(sequence);
    rn_buffer *a = fixture_ints(COUNT, NULL), *b = fixture_ints(COUNT, NULL);
    ASSERT_OK(rn_sequence_run(NULL, sequence));
    int32_t pattern = 100;
    record_visits(sequence, a, 3);
    ASSERT_OK(rn_buffer_copy(later, b, 0, a, 0, BYTES));
    record_visits(sequence, b, 1);
    ASSERT_OK(rn_buffer_fill(later, a, 0, BYTES, &pattern, sizeof pattern));
    record_visits(sequence, a, 2);
    pattern = 0;
    fixture_expect_every_int(a, 0);
    ASSERT_OK(rn_sequence_run(NULL, sequence));
    fixture_expect_every_int(b, 4);
    ASSERT_OK(RN_LAUNCH(fixture_kernel("count_visits"), RN_GLOBAL(COUNT), a));
    ASSERT_OK(rn_sequence_run(NULL, sequence));
    fixture_expect_every_int(b, 107);

    record_visits(sequence, a, 5);
    ASSERT_OK(rn_sequence_run(NULL, sequence));
    rn_sequence_release(sequence);
    fixture_expect_every_int(a, 107);
    fixture_expect_every_int(b, 106);
}

static void a_sequence_keeps_what_it_uses(void **state) {
    (void)state;
    static int32_t ledger[950] = {[7] = 42};
    rn_program *program = fixture_program(fixture_device, "kernels.cl", NULL);
    rn_buffer *given = NULL, *results[] = {fixture_ints(1, NULL), fixture_ints(1, NULL)};
    rn_texture *line = NULL;
    ASSERT_OK(rn_buffer_create(fixture_device,
                               &(rn_buffer_desc){RN_I32, .extent = {2}, .data = (int32_t[]){2, 3}},
                               &given));
    ASSERT_OK(rn_texture_create(fixture_device,
                                &(rn_texture_desc){.shape = RN_TEXTURE_1D,
                                                   .order = RN_ORDER_R,
                                                   .type = RN_CHANNEL_I32,
                                                   .extent = {2},
                                                   .data = (int32_t[]){4, 5}},
                                &line));
    rn_sequence *sequence = new_sequence();
    const rn_launch_desc later = {{1}, .queue = rn_sequence_queue(sequence)};
    for (int i = 0; i < 2; i++, ledger[7]++)
        ASSERT_OK(RN_LAUNCH(fixture_find(program, "take_much"), &later, results[i],
                            rn_arg_bytes(ledger, sizeof ledger), 7, given, line, rn_arg_local(4)));
    rn_program_release(program);
    rn_buffer_release(given);
    rn_texture_release(line);
    ASSERT_OK(rn_sequence_run(NULL, sequence));
    rn_sequence_release(sequence);
    fixture_expect_every_int(results[0], 53042);
    fixture_expect_every_int(results[1], 53043);
}

static void *run_fifty_times(void *sequence) {
    for (int i = 0; i < 50; i++)
        if (rn_sequence_run(NULL, sequence) != RN_OK)
            return sequence;
    return NULL;
}

static void threads_may_run_one_sequence(void **state) {
    (void)state;
    rn_sequence *sequence = new_sequence();
    rn_buffer *visits = fixture_ints(COUNT, NULL);
    record_visits(sequence, visits, 4);
    pthread_t other;
    void *failure = NULL;
    assert_int_equal(pthread_create(&other, NULL, run_fifty_times, sequence), 0);
    assert_null(run_fifty_times(sequence));
    pthread_join(other, &failure);
    assert_null(failure);
    fixture_expect_every_int(visits, 400);
    rn_sequence_release(sequence);
}

static void whatever_waits_is_refused(void **state) {
    (void)state;
    rn_sequence *sequence = new_sequence();
    rn_queue *later = rn_sequence_queue(sequence);
    rn_buffer *one = fixture_ints(1, NULL);
    rn_event *event = NULL;
    int32_t value = 5;
    const char *refusal = "a sequence cannot record";
    ASSERT_REFUSED(refusal, rn_buffer_write(later, one, 0, 4, &value));
    ASSERT_REFUSED(refusal, rn_buffer_read(later, one, 0, 4, &value));
    ASSERT_REFUSED(refusal, rn_buffer_map(later, one, 0, 4, RN_MAP_READ, &(void *){NULL}));
    ASSERT_REFUSED(refusal, rn_queue_finish(later));
    ASSERT_REFUSED(refusal, rn_queue_record(later, &event));
    ASSERT_OK(rn_queue_record(rn_device_queue(fixture_device), &event));
    ASSERT_REFUSED(refusal, rn_queue_wait(later, event));
    ASSERT_REFUSED(refusal, rn_sequence_run(later, sequence));
    ASSERT_REFUSED(refusal,
                   RN_LAUNCH(fixture_kernel("greet"), (&(rn_launch_desc){{4}, .queue = later}), 1));
    rn_queue_release(later); /* it is the sequence's */
    ASSERT_OK(rn_sequence_run(NULL, sequence));
    fixture_expect_every_int(one, 0);
    rn_event_release(event);
    rn_sequence_release(sequence);
}

int run_sequence_tests(void) {
    const struct CMUnitTest sequences[] = {
        cmocka_unit_test(commands_run_only_when_asked_and_in_order),
        cmocka_unit_test(a_sequence_keeps_what_it_uses),
        cmocka_unit_test(threads_may_run_one_sequence),
        cmocka_unit_test(whatever_waits_is_refused),
    };
    return cmocka_run_group_tests(sequences, NULL, NULL);
}
