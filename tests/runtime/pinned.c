/* Pinned buffers, and their copies among other work. */
#include "runtime/fixture.h"

#include <string.h>

enum {
    COUNT = 1 << 18, /* ints: enough for a device's copy engines to take them */
    BYTES = COUNT * sizeof(int32_t),
    QUEUES = 3,
};

static rn_buffer *pinned_ints(size_t count) {
    return fixture_buffer((rn_buffer_desc){RN_I32, .extent = {count}, .is_pinned = true});
}

static int32_t *ints_of(const rn_buffer *buffer) {
    return rn_buffer_describe(buffer)->host_memory;
}

static void pinned_memory_is_a_buffer_like_any_other(void **state) {
    (void)state;
    const int32_t first[] = {1, 2, 3, 4, 5, 6};
    rn_buffer *a =
        fixture_buffer((rn_buffer_desc){RN_I32, .extent = {6}, .data = first, .is_pinned = true});
    rn_buffer *b = pinned_ints(6);
    assert_memory_equal(ints_of(a), first, sizeof first);
    fixture_expect_every_int(b, 0);
    ASSERT_OK(rn_buffer_fill(NULL, b, 4, 20, &(int32_t){9}, 4));
    rn_buffer *middle = fixture_view(a, 8, (rn_buffer_desc){RN_I32, .extent = {2}});
    assert_ptr_equal(ints_of(middle), ints_of(a) + 2);
    ASSERT_OK(rn_buffer_copy(NULL, b, 8, middle, 0, 8));
    ASSERT_OK(rn_buffer_write(NULL, b, 20, 4, first));
    assert_memory_equal(ints_of(b), ((int32_t[]){0, 9, 3, 4, 9, 1}), sizeof first);
    assert_non_null(pinned_ints(0));
    ASSERT_REFUSED("not both", rn_buffer_create(fixture_device,
                                                &(rn_buffer_desc){.extent = {4},
                                                                  .host_memory = ints_of(a),
                                                                  .is_pinned = true},
                                                &(rn_buffer *){NULL}));
}

static void kernels_reach_it_where_there_are_addresses(void **state) {
    (void)state;
    rn_buffer *visits = pinned_ints(100);
    const rn_status status = RN_LAUNCH(fixture_kernel("count_visits"), RN_GLOBAL(100), visits);
    if (!fixture_has(RN_FEATURE_ADDRESSES)) {
        ASSERT_FAILS(RN_ERROR_UNSUPPORTED, "cannot reach a pinned buffer", status);
        return;
    }
    ASSERT_OK(status);
    ASSERT_OK(rn_queue_finish(rn_device_queue(fixture_device)));
    assert_int_equal(ints_of(visits)[99], 1);
}

/* Each round uploads what the one before downloaded, so any lapse of order loses a count. */
static void copies_keep_each_queues_order(void **state) {
    (void)state;
    enum {
        ROUNDS = 8
    };
    rn_queue *queues[QUEUES];
    rn_buffer *host[QUEUES], *work[QUEUES];
    for (int q = 0; q < QUEUES; q++) {
        ASSERT_OK(rn_queue_create(fixture_device, &queues[q]));
        host[q] = pinned_ints(COUNT);
        work[q] = fixture_ints(COUNT, NULL);
        for (int i = 0; i < COUNT; i++)
            ints_of(host[q])[i] = i * q;
    }
    for (int step = 0; step < ROUNDS * QUEUES; step++) {
        const int q = step % QUEUES;
        const rn_launch_desc all = {{COUNT}, .queue = queues[q]};
        ASSERT_OK(rn_buffer_copy(queues[q], work[q], 0, host[q], 0, BYTES));
        ASSERT_OK(RN_LAUNCH(fixture_kernel("count_visits"), &all, work[q]));
        ASSERT_OK(rn_buffer_copy(queues[q], host[q], 0, work[q], 0, BYTES));
        ASSERT_OK(rn_buffer_fill(queues[q], work[q], 0, BYTES, &(int32_t){-1}, 4));
    }
    for (int q = 0; q < QUEUES; q++) {
        ASSERT_OK(rn_queue_finish(queues[q]));
        for (int i = 0; i < COUNT; i++)
            assert_int_equal(ints_of(host[q])[i], i * q + ROUNDS);
        rn_queue_release(queues[q]);
    }
}

static void events_and_releases_wait_for_copies(void **state) {
    (void)state;
    rn_queue *other = NULL;
    rn_buffer *source = NULL, *target = pinned_ints(COUNT), *work = fixture_ints(COUNT, NULL);
    rn_event *uploaded = NULL, *downloaded = NULL;
    ASSERT_OK(rn_queue_create(fixture_device, &other));
    ASSERT_OK(rn_buffer_create(fixture_device,
                               &(rn_buffer_desc){.extent = {BYTES}, .is_pinned = true}, &source));
    memset(ints_of(source), 1, BYTES);
    ASSERT_OK(rn_buffer_copy(other, work, 0, source, 0, BYTES));
    ASSERT_OK(rn_queue_record(other, &uploaded));
    rn_buffer_release(source);
    ASSERT_OK(rn_queue_wait(rn_device_queue(fixture_device), uploaded));
    ASSERT_OK(rn_buffer_copy(NULL, target, 0, work, 0, BYTES));
    ASSERT_OK(rn_queue_record(rn_device_queue(fixture_device), &downloaded));
    ASSERT_OK(rn_event_wait(downloaded));
    for (int i = COUNT - 1; i >= 0; i--)
        assert_int_equal(ints_of(target)[i], 0x01010101);
    rn_event_release(uploaded);
    rn_event_release(downloaded);
    rn_queue_release(other);
}

int run_pinned_tests(void) {
    const struct CMUnitTest pinned[] = {
        cmocka_unit_test(pinned_memory_is_a_buffer_like_any_other),
        cmocka_unit_test(kernels_reach_it_where_there_are_addresses),
        cmocka_unit_test(copies_keep_each_queues_order),
        cmocka_unit_test(events_and_releases_wait_for_copies),
    };
    return cmocka_run_group_tests(pinned, NULL, NULL);
}
