/* The functions under test, and how far a result is from the truth. */
#ifndef RUNNEL_TESTS_ACCURACY_FUNCTIONS_H
#define RUNNEL_TESTS_ACCURACY_FUNCTIONS_H

#include "arguments.h"

#include <stdbool.h>

typedef struct reference_call reference_call;

typedef struct function {
    const char *name, *expression;
    exact (*reference)(reference_call *call);
    double bound_ulp;
    bool has_special_values; /* zeros have their sign, and prescribed results are exact */
    bool is_float_only;
} function;

extern const function functions[];
extern const size_t function_count;

/* True if the null-terminated list has the function's name, or is empty. */
bool function_is_named(const function *tested, char *const *names);

/* In ulp: 0 where the result is not defined, and infinite for a wrong special value. */
double function_error(const function *tested, format type, const arguments *given, double result);

exact function_reference(const function *tested, format type, const arguments *given);

#endif
