/* CASE() and its arguments, in the plain C build of a twin file.
 *
 * A case's argument list is expanded twice. Where DESCRIBING is 1 it is a list of case_argument for
 * the harness; where it is 0 it is the arguments of a call to the kernel. */
#ifndef RUNNEL_TESTS_TWIN_PLAIN_CASES_H
#define RUNNEL_TESTS_TWIN_PLAIN_CASES_H

#include "cases.h"

case_file twin_file;
static case_entry **last_case = &twin_file.first;
static void *addresses[CASE_MAX_ARGUMENTS];

#define LASTING(T, ...)                                                                            \
    ({                                                                                             \
        static const T lasting = {__VA_ARGS__};                                                    \
        &lasting;                                                                                  \
    })

#define VALUE(T, ...)                                                                              \
    __builtin_choose_expr(DESCRIBING,                                                              \
                          ((case_argument){CASE_VALUE, sizeof(T), 1, .value = &(T){__VA_ARGS__}}), \
                          ((T){__VA_ARGS__}))

#define POINTER(slot, role, T, count, ...)                                                         \
    __builtin_choose_expr(DESCRIBING,                                                              \
                          ((case_argument){role, sizeof(T), count, IS_FLOAT(*(T *)0),              \
                                           .address = &addresses[slot], __VA_ARGS__}),             \
                          addresses[slot])
#define NEXT_SLOT (__COUNTER__ % CASE_MAX_ARGUMENTS)

/* A type, a count of elements, and options from case_argument. */
#define IN(...) POINTER(NEXT_SLOT, CASE_IN, __VA_ARGS__)
#define OUT(...) POINTER(NEXT_SLOT, CASE_OUT, __VA_ARGS__)
#define ALIAS(...) POINTER(NEXT_SLOT, CASE_ALIAS, __VA_ARGS__)
#define LOCAL(...) POINTER(NEXT_SLOT, CASE_LOCAL, __VA_ARGS__)

/* The names that arguments may use. */
#define CASE_SCOPE(is_describing)                                                                  \
    enum {                                                                                         \
        DESCRIBING = is_describing                                                                 \
    };                                                                                             \
    const size_t n = launch->items, w = launch->global_size[0], h = launch->global_size[1];        \
    const size_t group_items = launch->group_items, groups = n / group_items, run = launch->index

#define CASE(...) CASE_NUMBERED(__COUNTER__, __VA_ARGS__)
#define CASE_NUMBERED(...) CASE_DEFINE(__VA_ARGS__)
#define CASE_DEFINE(number, name, launches, ...)                                                   \
    static void describe_##number(const case_launch *launch, case_checker *check, void *context) { \
        CASE_SCOPE(1);                                                                             \
        check(context, (case_argument[]){__VA_ARGS__, {CASE_END}});                                \
    }                                                                                              \
    static void run_item_##number(const case_launch *launch) {                                     \
        CASE_SCOPE(0);                                                                             \
        name(__VA_ARGS__);                                                                         \
    }                                                                                              \
    __attribute__((constructor)) static void add_##number(void) {                                  \
        static case_entry entry = {#name, launches, describe_##number, run_item_##number};         \
        *last_case = &entry;                                                                       \
        last_case = &entry.next;                                                                   \
    }

#endif
