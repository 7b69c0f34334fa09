/* Included first by every twin file: kernels that are both OpenCL C, for the device under test, and
 * plain C, which gives the expected results. docs/testing.md explains how to write one. */
#ifndef RUNNEL_TESTS_TWIN_TWIN_H
#define RUNNEL_TESTS_TWIN_TWIN_H

#ifdef PLAIN_C
#include "plain_builtins.h"
#include "plain_cases.h"
#define EITHER(device, plain) plain
#define SHARED static
#define MAKE(T, ...) ((T){__VA_ARGS__})
#define NOTE(place, text) (running->note(&(place), LASTING(case_note, __LINE__, text)))
#else
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define CASE(...)
#define EITHER(device, plain) device
#define SHARED local
#define MAKE(T, ...) ((T)(__VA_ARGS__))
#define NOTE(place, text) ((void)0)
#endif

/* For kernels that are worth running on a device without doubles too. */
#ifdef cl_khr_fp64
typedef double widest;
typedef double2 widest2;
#define IF_DOUBLE(...) __VA_ARGS__
#else
typedef float widest;
typedef float2 widest2;
#define IF_DOUBLE(...) (void)0
#endif

#define ITEMS (get_global_size(0) * get_global_size(1) * get_global_size(2))
#define GROUP_ITEMS (get_local_size(0) * get_local_size(1) * get_local_size(2))

/* Positions counted from 0, with x fastest. */
#define FROM_OFFSET(axis) (get_global_id(axis) - get_global_offset(axis))
#define ITEM                                                                                       \
    ((FROM_OFFSET(2) * get_global_size(1) + FROM_OFFSET(1)) * get_global_size(0) + FROM_OFFSET(0))
#define ITEM_IN_GROUP                                                                              \
    ((get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0))
#define GROUP                                                                                      \
    ((get_group_id(2) * get_num_groups(1) + get_group_id(1)) * get_num_groups(0) + get_group_id(0))

/* Writes item `i`'s element of a row of results, and moves the pointer on to the next row. */
#define PUT_AS(text, to, ...) (NOTE((to)[i], text), (to)[i] = (__VA_ARGS__), (to) += ITEMS)
#define PUT_TO(to, ...) PUT_AS(#__VA_ARGS__, to, __VA_ARGS__)
#define PUT(...) PUT_AS(#__VA_ARGS__, out, __VA_ARGS__)

#define SYNC() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

/* OpenCL C masks a shift's count to the width of the promoted left operand; C does not. */
#define SHL(a, b) ((a) << EITHER((b), ((b) & (sizeof(+(a)) * 8 - 1))))
#define SHR(a, b) ((a) >> EITHER((b), ((b) & (sizeof(+(a)) * 8 - 1))))

/* A vector's component, by its digit. */
#define PART(vector, digit) EITHER((vector).s##digit, (vector)[0x##digit])

#endif
