/* Events: user events, order across queues, callbacks, profiling, and many threads. */
#include "harness.h"

#include <pthread.h>
#include <semaphore.h>

static const size_t two = 2;

static cl_int status_of(cl_event event) {
    return INFO(cl_int, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}

static void held_commands_keep_their_order_and_arguments(void **state) {
    (void)state;
    cl_mem buffer = harness_counting_buffer(cl.context, 2);
    cl_kernel kernel = harness_append_kernel(cl.context, buffer, 1);
    cl_event gate = MAKE(clCreateUserEvent, cl.context), read;
    int got[2] = {0};
    ASSERT_CL(clEnqueueNDRangeKernel(cl.queue, kernel, 1, NULL, &two, NULL, 1, &gate, NULL));
    SET_ARG(kernel, 1, int, 2);
    harness_launch(cl.queue, kernel, 2);
    SET_ARG(kernel, 1, int, 3);
    ASSERT_CL(clEnqueueReadBuffer(cl.queue, buffer, CL_FALSE, 0, 8, got, 0, NULL, &read));
    clReleaseKernel(kernel);
    clReleaseMemObject(buffer);
    assert_int_equal(status_of(gate), CL_SUBMITTED);
    assert_int_equal(status_of(read), CL_QUEUED);
    ASSERT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_int_equal(clSetUserEventStatus(gate, CL_COMPLETE), CL_INVALID_OPERATION);
    ASSERT_CL(clFinish(cl.queue));
    assert_int_equal(status_of(read), CL_COMPLETE);
    assert_memory_equal(got, ((int[]){12, 112}), sizeof got);
    clReleaseEvent(gate);
    clReleaseEvent(read);
}

static void events_order_queues(void **state) {
    (void)state;
    cl_command_queue other = MAKE(clCreateCommandQueue, cl.context, cl.device, 0);
    cl_mem buffer = harness_counting_buffer(cl.context, 2);
    cl_kernel kernel = harness_append_kernel(cl.context, buffer, 1);
    cl_event gate = MAKE(clCreateUserEvent, cl.context), marker, mapping;
    ASSERT_CL(clEnqueueWaitForEvents(other, 1, &gate));
    harness_launch(other, kernel, 2);
    ASSERT_CL(clEnqueueMarker(other, &marker));
    clReleaseCommandQueue(other);
    SET_ARG(kernel, 1, int, 2);
    ASSERT_CL(clEnqueueNDRangeKernel(cl.queue, kernel, 1, NULL, &two, NULL, 1, &marker, NULL));
    int *mapped =
        MAKE(clEnqueueMapBuffer, cl.queue, buffer, CL_FALSE, CL_MAP_READ, 0, 8, 0, NULL, &mapping);
    ASSERT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
    ASSERT_CL(clWaitForEvents(1, &mapping));
    assert_memory_equal(mapped, ((int[]){12, 112}), 8);
    ASSERT_CL(clEnqueueUnmapMemObject(cl.queue, buffer, mapped, NO_EVENTS));
    ASSERT_CL(clFinish(cl.queue));
    clReleaseEvent(gate);
    clReleaseEvent(marker);
    clReleaseEvent(mapping);
    clReleaseKernel(kernel);
    clReleaseMemObject(buffer);
}

static void a_failed_event_cancels_only_what_waits_for_it(void **state) {
    (void)state;
    cl_mem buffer = harness_counting_buffer(cl.context, 2);
    cl_event gate = MAKE(clCreateUserEvent, cl.context), fill;
    int value = 9;
    ASSERT_CL(clEnqueueFillBuffer(cl.queue, buffer, &value, 4, 0, 8, 1, &gate, &fill));
    assert_int_equal(clSetUserEventStatus(gate, CL_RUNNING), CL_INVALID_VALUE);
    assert_int_equal(clSetUserEventStatus(fill, CL_COMPLETE), CL_INVALID_EVENT);
    ASSERT_CL(clSetUserEventStatus(gate, -77));
    assert_int_equal(clWaitForEvents(1, &fill), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    assert_true(status_of(fill) < 0);
    assert_int_equal(clEnqueueReadBuffer(cl.queue, buffer, CL_TRUE, 0, 4, &value, 1, &gate, NULL),
                     CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    assert_int_equal(clEnqueueMarkerWithWaitList(cl.queue, 0, &gate, NULL),
                     CL_INVALID_EVENT_WAIT_LIST);
    EXPECT_INTS(cl.queue, buffer, 0, 1);
    clReleaseEvent(gate);
    clReleaseEvent(fill);
    clReleaseMemObject(buffer);
}

typedef struct notice {
    sem_t called;
    cl_int status;
} notice;

static void CL_CALLBACK take_notice(cl_event event, cl_int status, void *data) {
    (void)event;
    notice *taken = data;
    taken->status = status;
    sem_post(&taken->called);
}

static void callbacks_come_unasked(void **state) {
    (void)state;
    cl_event gate = MAKE(clCreateUserEvent, cl.context), events[2];
    ASSERT_CL(clEnqueueMarkerWithWaitList(cl.queue, 0, NULL, &events[0]));
    ASSERT_CL(clEnqueueBarrierWithWaitList(cl.queue, 1, &gate, &events[1]));
    notice notices[6];
    for (int i = 0; i < 6; i++) {
        sem_init(&notices[i].called, 0, 0);
        ASSERT_CL(clSetEventCallback(events[i / 3], i % 3, take_notice, &notices[i]));
    }
    clReleaseEvent(events[0]);
    clReleaseEvent(events[1]);
    for (int i = 0; i < 6; i++) {
        if (i == 3) {
            assert_int_equal(sem_trywait(&notices[i].called), -1);
            ASSERT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
        }
        sem_wait(&notices[i].called);
        assert_int_equal(notices[i].status, i % 3);
    }
    ASSERT_CL(clFinish(cl.queue));
    clReleaseEvent(gate);
}

static void profiling_times_ascend(void **state) {
    (void)state;
    cl_mem buffer = harness_counting_buffer(cl.context, 2);
    cl_kernel kernel = harness_append_kernel(cl.context, buffer, 1);
    cl_command_queue plain = MAKE(clCreateCommandQueue, cl.context, cl.device, 0);
    cl_event events[2];
    ASSERT_CL(clEnqueueNDRangeKernel(cl.queue, kernel, 1, NULL, &two, NULL, 0, NULL, &events[0]));
    ASSERT_CL(clEnqueueMarker(plain, &events[1]));
    ASSERT_CL(clWaitForEvents(2, events));
    cl_ulong times[4];
    for (cl_uint i = 0; i < 4; i++)
        times[i] =
            INFO(cl_ulong, clGetEventProfilingInfo, events[0], CL_PROFILING_COMMAND_QUEUED + i);
    assert_true(0 < times[0] && times[0] <= times[1] && times[1] <= times[2] &&
                times[2] < times[3]);
    assert_int_equal(clGetEventProfilingInfo(events[1], CL_PROFILING_COMMAND_END, 8, times, NULL),
                     CL_PROFILING_INFO_NOT_AVAILABLE);
    clReleaseEvent(events[0]);
    clReleaseEvent(events[1]);
    clReleaseCommandQueue(plain);
    clReleaseKernel(kernel);
    clReleaseMemObject(buffer);
}

enum {
    THREADS = 4,
    ROUNDS = 200
};

typedef struct counter {
    cl_program program;
    cl_mem buffer;
    _Atomic int failures;
} counter;

/* Every other launch waits for a user event, so both ways through the queue mix. */
static void *count_in_rounds(void *data) {
    counter *shared = data;
    cl_kernel kernel = clCreateKernel(shared->program, "k", NULL);
    shared->failures += clSetKernelArg(kernel, 0, sizeof(cl_mem), &shared->buffer) != CL_SUCCESS;
    for (cl_uint i = 0; i < ROUNDS; i++) {
        cl_event gate = clCreateUserEvent(cl.context, NULL), done = NULL;
        cl_int error = clEnqueueTask(cl.queue, kernel, i % 2, i % 2 ? &gate : NULL, &done);
        error |= clSetUserEventStatus(gate, CL_COMPLETE);
        error |= i % 3 ? CL_SUCCESS : clWaitForEvents(1, &done);
        shared->failures += error != CL_SUCCESS;
        clReleaseEvent(done);
        clReleaseEvent(gate);
    }
    clReleaseKernel(kernel);
    return NULL;
}

static void threads_share_a_queue(void **state) {
    (void)state;
    cl_kernel kernel = harness_kernel(cl.context, "kernel void k(global int *x) { ++*x; }");
    counter shared = {INFO(cl_program, clGetKernelInfo, kernel, CL_KERNEL_PROGRAM),
                      harness_counting_buffer(cl.context, 1), 0};
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, count_in_rounds, &shared), 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    assert_int_equal(shared.failures, 0);
    EXPECT_INTS(cl.queue, shared.buffer, THREADS * ROUNDS);
    ASSERT_CL(clFinish(cl.queue));
    clReleaseMemObject(shared.buffer);
    clReleaseKernel(kernel);
}

int event_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(held_commands_keep_their_order_and_arguments),
        cmocka_unit_test(events_order_queues),
        cmocka_unit_test(a_failed_event_cancels_only_what_waits_for_it),
        cmocka_unit_test(callbacks_come_unasked),
        cmocka_unit_test(profiling_times_ascend),
        cmocka_unit_test(threads_share_a_queue),
    };
    return cmocka_run_group_tests_name("event", tests, NULL, NULL);
}
