/* Vector types: operators, literals, swizzles, loads and stores. Plain C has none of the spellings,
 * so each result is written a second time in scalars. */
#include "twin.h"

/* Stores a vector of N; in plain C, `scalar` for each component k. */
#ifdef PLAIN_C
#define PUT_EACH(N, vector, scalar)                                                                \
    for (int k = 0; k < N; k++) {                                                                  \
        NOTE(out[i * N + k], #vector);                                                             \
        out[i * N + k] = scalar;                                                                   \
    }                                                                                              \
    out += ITEMS * N
#define LOAD(T, N, name, from) const T *name = from + i * N
#else
#define PUT_EACH(N, vector, scalar) vstore##N(vector, i, out), out += ITEMS * N
#define LOAD(T, N, name, from) T##N name = vload##N(i, from)
#endif

/* Components are not promoted: shifts are masked to their own width, and true is -1. */
#define INTEGER_VECTOR(T, N, SIGNED)                                                               \
    kernel void operators_##T##N(global T *out, global const T *in, T u) {                         \
        int i = get_global_id(0), top = sizeof(T) * 8 - 1;                                         \
        LOAD(T, N, a, in);                                                                         \
        LOAD(T, N, b, in + ITEMS * N);                                                             \
        PUT_EACH(N, (a + b) * u >> 1, (T)((a[k] + b[k]) * u) >> 1);                                \
        PUT_EACH(N, (a << b) ^ (~a >> b), (T)(a[k] << (b[k] & top)) ^ ((T)~a[k] >> (b[k] & top))); \
        PUT_EACH(N, as_##T##N((a < b) - !b + (a && b)), -(a[k] < b[k]) + !b[k] - (a[k] && b[k]));  \
        PUT_EACH(N, as_##SIGNED##N(a) ? b : -a, (SIGNED)a[k] < 0 ? b[k] : -a[k]);                  \
        PUT_EACH(N, select(a, b, a > u), a[k] > u ? b[k] : a[k]);                                  \
        PUT_EACH(N, max(add_sat(a, b), u), max(add_sat(a[k], b[k]), u));                           \
        PUT_EACH(N, a / (T)7, a[k] / 7);                                                           \
    }                                                                                              \
    CASE(operators_##T##N, "0 1 33 257", OUT(T, 7 * N * n), IN(T, 2 * N * n), VALUE(T, 77))

INTEGER_VECTOR(uchar, 16, char)
INTEGER_VECTOR(char, 3, char)
INTEGER_VECTOR(short, 8, short)
INTEGER_VECTOR(uint, 4, int)
INTEGER_VECTOR(long, 2, long)

#define FLOAT_VECTOR(T, N, MASK)                                                                   \
    kernel void operators_##T##N(global T *out, global const T *in, T u) {                         \
        int i = get_global_id(0);                                                                  \
        LOAD(T, N, a, in);                                                                         \
        LOAD(T, N, b, in + ITEMS * N);                                                             \
        PUT_EACH(N, a * u, a[k] * u);                                                              \
        PUT_EACH(N, 1 - a + b, 1 - a[k] + b[k]);                                                   \
        PUT_EACH(N, a < b ? -a : fabs(b), a[k] < b[k] ? -a[k] : fabs(b[k]));                       \
        PUT_EACH(N, convert_##T##N(isnan(a) + (a >= b)), -(a[k] != a[k]) - (a[k] >= b[k]));        \
        PUT_EACH(N, convert_##T##N(convert_uchar##N##_sat_rte(a)),                                 \
                 (uchar)rint(fmin(fmax(a[k], 0), 255)));                                           \
        PUT_EACH(N, bitselect(a, b, as_##T##N((MASK##N)-1)), b[k]);                                \
    }                                                                                              \
    CASE(operators_##T##N, "1 33 257", OUT(T, 6 * N * n), IN(T, 2 * N * n), VALUE(T, 0.3))

FLOAT_VECTOR(float, 3, int)
FLOAT_VECTOR(double, 4, long)

#define PUT_4(vector, x, y, z, w) PUT_AS(#vector, out, EITHER(vector, MAKE(int4, x, y, z, w)))
#define ON_DEVICE(...) EITHER((__VA_ARGS__), (void)0)

kernel void swizzles(global int4 *out, global const int4 *in, global const int16 *wide, int4 u) {
    int i = get_global_id(0);
    int4 a = in[i], b = a;
    int16 v = wide[i];
    PUT_4(a.wzyx, a[3], a[2], a[1], a[0]);
    PUT_4(a.xxzz + u.s3012, a[0] + u[3], a[0] + u[0], a[2] + u[1], a[2] + u[2]);
    PUT_4(v.sFa07, v[15], v[10], v[0], v[7]);
    PUT_4(v.hi.lo, v[8], v[9], v[10], v[11]);
    PUT_4(v.odd.even.wzyx, v[13], v[9], v[5], v[1]);
    PUT_4((int4)(a.hi, i, u.y), a[2], a[3], i, u[1]);
    PUT_4((int4)(7, a.zyx), 7, a[2], a[1], a[0]);
    PUT_4((int4)(i), i, i, i, i);
    PUT_4(((int8)(u, a)).s1357, u[1], u[3], a[1], a[3]);
    ON_DEVICE(b.xy = b.yx);
    PUT_4(b, a[1], a[0], a[2], a[3]);
    ON_DEVICE(b.odd += a.lo, b.z++);
    PUT_4(b, a[1], a[0] + a[0], a[2] + 1, a[3] + a[1]);
    ON_DEVICE(b = a, b.wzyx.lo = u.hi);
    PUT_4(b, a[0], a[1], u[3], u[2]);
    PUT_4(shuffle(a, as_uint4(v.lo.lo)), a[v[0] & 3], a[v[1] & 3], a[v[2] & 3], a[v[3] & 3]);
    PUT_4(shuffle2(a, u, (uint4)(7, 0, 12, i)), u[3], a[0], u[0], (i & 4 ? u : a)[i & 3]);
    PUT_4((int4)(any(a), all(a), all(a.xy == a.xy), vec_step(a.xyz)),
          (a[0] | a[1] | a[2] | a[3]) < 0, (a[0] & a[1] & a[2] & a[3]) < 0, 1, 4);
    PUT_4(convert_int4(as_uchar4(a.x)), a[0] & 255, a[0] >> 8 & 255, a[0] >> 16 & 255,
          a[0] >> 24 & 255);
    PUT_4(as_int4(as_long2(a).yx), a[2], a[3], a[0], a[1]);
}
CASE(swizzles, "1 33 257", OUT(int4, 17 * n), IN(int4, n), IN(int16, n), VALUE(int4, 5, -6, 70, 8))

/* A store to some components must leave the others alone: other items are writing them. */
kernel void component_stores(global uchar4 *pixels, global float4 *points, global short3 *triples) {
    int i = get_global_id(0);
    if (i & 1)
        PART(pixels[i / 2], 1) = i;
    else
        EITHER(pixels[i / 2].wx += (uchar2)(1, 2), (pixels[i / 2][3] += 1, pixels[i / 2][0] += 2));
    if (i % 3)
        EITHER(points[i].xz = points[i].wy,
               (points[i][0] = points[i][3], points[i][2] = points[i][1]));
    short3 triple = triples[i];
    PART(triples[i], 2) = PART(triple, 0) + sizeof(triple);
}
CASE(component_stores, "1 33 257", IN(uchar4, (n + 1) / 2), IN(float4, n), IN(short3, n))

kernel void geometry(global float *out, global const float *in) {
    int i = get_global_id(0);
    LOAD(float, 3, a, in);
    LOAD(float, 3, b, in + ITEMS * 3);
    PUT_EACH(3, cross(a, b) + 0.5f,
             a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3] + 0.5f);
    PUT_EACH(3, mix(a, b, 0.25f) + step(a, b), a[k] + (b[k] - a[k]) / 4 + (b[k] >= a[k]));
    PUT(EITHER(dot(a, b), a[0] * b[0] + a[1] * b[1] + a[2] * b[2]));
}
CASE(geometry, "1 33 257", OUT(float, 7 * n), IN(float, 6 * n, .below = 500))
