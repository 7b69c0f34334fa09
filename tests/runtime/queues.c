/* Queues and events. */
#include "runtime/fixture.h"

static void events_order_queues(void **state) {
    (void)state;
    enum {
        COUNT = 1 << 20,
        ROUNDS = 20
    };
    rn_queue *queues[2];
    for (int i = 0; i < 2; i++)
        ASSERT_OK(rn_queue_create(fixture_device, &queues[i]));
    rn_buffer *visits = fixture_ints(COUNT, NULL);
    for (int round = 0; round < ROUNDS; round++) {
        const rn_launch_desc desc = {{COUNT}, .queue = queues[round % 2]};
        rn_event *event = NULL;
        ASSERT_OK(RN_LAUNCH(fixture_kernel("count_visits"), &desc, visits));
        ASSERT_OK(rn_queue_record(desc.queue, &event));
        ASSERT_OK(rn_queue_wait(queues[1 - round % 2], event));
        ASSERT_OK(rn_queue_wait(rn_device_queue(fixture_device), event));
        rn_event_release(event);
    }
    for (int i = 0; i < 2; i++)
        rn_queue_release(queues[i]);
    fixture_expect_every_int(visits, ROUNDS);
}

static void events_tell_time_and_status(void **state) {
    (void)state;
    rn_queue *queue = rn_device_queue(fixture_device);
    rn_buffer *visits = fixture_ints(100000, NULL);
    rn_event *start = NULL, *end = NULL;
    ASSERT_OK(rn_queue_record(queue, &start));
    ASSERT_OK(RN_LAUNCH(fixture_kernel("count_visits"), RN_GLOBAL(100000), visits));
    ASSERT_OK(rn_queue_record(queue, &end));
    int64_t forward = 0, backward = 0;
    ASSERT_OK(rn_event_elapsed(start, end, &forward));
    ASSERT_OK(rn_event_elapsed(end, start, &backward));
    assert_true(forward > 0 && backward < 0);
    bool is_done = false;
    ASSERT_OK(rn_event_poll(end, &is_done));
    assert_true(is_done);
    rn_event_release(start);
    rn_event_release(end);
    rn_queue_release(queue); /* the default queue stays */
    ASSERT_OK(rn_queue_finish(queue));
    ASSERT_REFUSED("null", rn_queue_finish(NULL));
}

static void a_queue_waits_for_another_device(void **state) {
    (void)state;
    rn_device *other = NULL;
    rn_event *own = NULL, *foreign = NULL;
    ASSERT_OK(rn_device_open("cpu", &other));
    ASSERT_OK(rn_queue_record(rn_device_queue(fixture_device), &own));
    ASSERT_OK(rn_queue_wait(rn_device_queue(other), own));
    bool is_done = false;
    ASSERT_OK(rn_event_poll(own, &is_done));
    assert_true(is_done);
    ASSERT_OK(rn_queue_record(rn_device_queue(other), &foreign));
    rn_device_release(other);
    ASSERT_REFUSED("different devices", rn_event_elapsed(own, foreign, &(int64_t){0}));
    rn_event_release(own);
    rn_event_release(foreign);
}

int run_queue_tests(void) {
    const struct CMUnitTest queues[] = {
        cmocka_unit_test(events_order_queues),
        cmocka_unit_test(events_tell_time_and_status),
        cmocka_unit_test(a_queue_waits_for_another_device),
    };
    return cmocka_run_group_tests(queues, NULL, NULL);
}
