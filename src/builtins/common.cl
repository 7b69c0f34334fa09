/* The common functions. */
//@ degrees radians mix step smoothstep sign
#include "real.h"

real BUILTIN(degrees)(real x) {
    return x * PICK(57.29577951f, 57.29577951308232);
}

real BUILTIN(radians)(real x) {
    return x * PICK(0.01745329252f, 0.017453292519943295);
}

real BUILTIN(mix)(real x, real y, real share) {
    return mad(y - x, share, x);
}

real BUILTIN(step)(real edge, real x) {
    return x < edge ? 0 : 1;
}

real BUILTIN(smoothstep)(real from, real to, real x) {
    real t = clamp((x - from) / (to - from), (real)0, (real)1);
    return t * t * mad(t, (real)-2, (real)3);
}

real BUILTIN(sign)(real x) {
    return x > 0 ? 1 : x < 0 ? -1 : x == 0 ? x : 0;
}
