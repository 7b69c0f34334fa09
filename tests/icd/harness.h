/* What the driver's tests share: one context, and short ways to make things in it. */
#ifndef RUNNEL_TESTS_ICD_HARNESS_H
#define RUNNEL_TESTS_ICD_HARNESS_H

#include "support/test.h"

#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct harness {
    cl_platform_id platform;
    cl_device_id device; /* the one that RUNNEL_DEVICE names, else cpu */
    cl_device_id second; /* a separate cpu device, outside `context` */
    cl_context context;
    cl_command_queue queue; /* with profiling */
} harness;

extern harness cl;

#define ASSERT_CL(call) assert_int_equal(call, CL_SUCCESS)

/* The last three arguments of a clEnqueue call that has nothing to do with events. */
#define NO_EVENTS 0, NULL, NULL

/* The answer of type T to a clGet*Info call whose first arguments follow. */
#define INFO(T, function, ...)                                                                     \
    __extension__({                                                                                \
        T info_value;                                                                              \
        size_t info_bytes;                                                                         \
        ASSERT_CL(function(__VA_ARGS__, sizeof(T), &info_value, &info_bytes));                     \
        assert_int_equal(info_bytes, sizeof(T));                                                   \
        info_value;                                                                                \
    })

#define ASSERT_INFO_STRING(expected, function, ...)                                                \
    do {                                                                                           \
        char info_text[256];                                                                       \
        ASSERT_CL(function(__VA_ARGS__, sizeof info_text, info_text, NULL));                       \
        assert_string_equal(info_text, expected);                                                  \
    } while (0)

/* Calls a function whose last argument is for the error, which must be `expected`. */
#define CREATE(expected, function, ...)                                                            \
    __extension__({                                                                                \
        cl_int create_error = 1;                                                                   \
        __auto_type create_result = function(__VA_ARGS__, &create_error);                          \
        assert_int_equal(create_error, expected);                                                  \
        assert_true((create_result != NULL) == ((expected) == CL_SUCCESS));                        \
        create_result;                                                                             \
    })
#define MAKE(function, ...) CREATE(CL_SUCCESS, function, __VA_ARGS__)

#define SET_ARG(kernel, index, T, value)                                                           \
    ASSERT_CL(clSetKernelArg(kernel, index, sizeof(T), &(T){value}))

/* A buffer of ints that count up from zero. */
cl_mem harness_counting_buffer(cl_context context, size_t count);
void harness_expect_ints(cl_command_queue queue, cl_mem buffer, const int *expected, size_t count);
#define EXPECT_INTS(queue, buffer, ...)                                                            \
    harness_expect_ints(queue, buffer, (int[]){__VA_ARGS__},                                       \
                        sizeof((int[]){__VA_ARGS__}) / sizeof(int))

cl_program harness_source(cl_context context, const char *source);

/* Builds the source and gives its kernel `k`. */
cl_kernel harness_kernel(cl_context context, const char *source);

/* The kernel x[i] = x[i] * 10 + digit, with these arguments. Its results show the order of runs. */
cl_kernel harness_append_kernel(cl_context context, cl_mem x, int digit);

void harness_launch(cl_command_queue queue, cl_kernel kernel, size_t count);

int platform_tests(void);
int buffer_tests(void);
int image_tests(void);
int event_tests(void);
int program_tests(void);
int kernel_tests(void);

#endif
