/* The native_ exponentials, logarithms and power. */
//@ native_exp native_exp2 native_exp10 native_log native_log2 native_log10 native_powr
#include "real.h"

#define SAME_AS_FULL(name)                                                                         \
    real BUILTIN(native_##name)(real x) {                                                          \
        return name(x);                                                                            \
    }

SAME_AS_FULL(exp)
SAME_AS_FULL(exp2)
SAME_AS_FULL(exp10)
SAME_AS_FULL(log)
SAME_AS_FULL(log2)
SAME_AS_FULL(log10)

real BUILTIN(native_powr)(real x, real y) {
    return exp2(y * log2(x));
}
