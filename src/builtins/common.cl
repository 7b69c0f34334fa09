/* The common functions that the front end leaves to the library. */
//@ smoothstep sign
#include "real.h"

real BUILTIN(smoothstep)(real from, real to, real x) {
    real t = clamp((x - from) / (to - from), (real)0, (real)1);
    return t * t * mad(t, (real)-2, (real)3);
}

real BUILTIN(sign)(real x) {
    return x > 0 ? 1 : x < 0 ? -1 : x == 0 ? x : 0;
}
