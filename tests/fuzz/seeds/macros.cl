#ifndef ONCE
#define ONCE
#include "self.h"
#define JOIN(a, b) a##b
#define TEXT(...) #__VA_ARGS__
#define CALL(f, rest...) f(1, ##rest) \
    + __LINE__
#if defined(ONCE) && (3 % 2 << 1) > 'a' / 100 ? -1u : !0
#elif 0
#error no
#endif
#line 9 "other"
kernel void JOIN(k, 1)(global int *o) {
    _Pragma("unroll 2") for (int i = 0; i < 4; i++) o[i] = CALL(max, i) + TEXT(a "b\n", c)[i];
}
#endif
