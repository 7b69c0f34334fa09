/* CUDA's integer intrinsics, with those on packed bytes and half-words. */

constexpr int abs(int x) { return __cl_abs(x); }
constexpr long abs(long x) { return __cl_abs(x); }
constexpr long labs(long x) { return __cl_abs(x); }
constexpr long llabs(long x) { return __cl_abs(x); }
constexpr unsigned umin(unsigned x, unsigned y) { return __cl_min(x, y); }
constexpr unsigned umax(unsigned x, unsigned y) { return __cl_max(x, y); }
constexpr long llmin(long x, long y) { return __cl_min(x, y); }
constexpr long llmax(long x, long y) { return __cl_max(x, y); }
constexpr unsigned long ullmin(unsigned long x, unsigned long y) { return __cl_min(x, y); }
constexpr unsigned long ullmax(unsigned long x, unsigned long y) { return __cl_max(x, y); }

constexpr int __clz(int x) { return __cl_clz(x); }
constexpr int __clzll(long x) { return __cl_clz(x); }
constexpr int __popc(unsigned x) { return __cl_popcount(x); }
constexpr int __popcll(unsigned long x) { return __cl_popcount(x); }
constexpr int __ffs(int x) { return x ? __cl_ctz(x) + 1 : 0; }
constexpr int __ffsll(long x) { return x ? __cl_ctz(x) + 1 : 0; }
constexpr unsigned __brev(unsigned x) {
    x = (x & 0x55555555) << 1 | (x >> 1 & 0x55555555);
    x = (x & 0x33333333) << 2 | (x >> 2 & 0x33333333);
    x = (x & 0x0f0f0f0f) << 4 | (x >> 4 & 0x0f0f0f0f);
    return __cl_as_uint(__cl_as_uchar4(x).wzyx);
}
constexpr unsigned long __brevll(unsigned long x) {
    return __cl_upsample(__brev(x), __brev(x >> 32));
}
constexpr unsigned __byte_perm(unsigned x, unsigned y, unsigned selector) {
    unsigned long bytes = __cl_upsample(y, x);
    unsigned result = 0;
#pragma unroll
    for (int i = 0; i < 4; i++)
        result |= (unsigned)(bytes >> 8 * (selector >> 4 * i & 7) & 0xff) << 8 * i;
    return result;
}

#define FUNNEL(suffix, count)                                                                      \
    constexpr unsigned __funnelshift_l##suffix(unsigned low, unsigned high, unsigned shift) {      \
        return __cl_upsample(high, low) << (count) >> 32;                                          \
    }                                                                                              \
    constexpr unsigned __funnelshift_r##suffix(unsigned low, unsigned high, unsigned shift) {      \
        return __cl_upsample(high, low) >> (count);                                                \
    }
FUNNEL(, shift & 31)
FUNNEL(c, __cl_min(shift, 32u))
#undef FUNNEL

#define WITH_SIGN(u, T, Wide)                                                                      \
    constexpr T __##u##mul24(T x, T y) { return (x << 8 >> 8) * (y << 8 >> 8); }                   \
    constexpr T __##u##mulhi(T x, T y) { return __cl_mul_hi(x, y); }                               \
    constexpr Wide __##u##mul64hi(Wide x, Wide y) { return __cl_mul_hi(x, y); }                    \
    constexpr T __##u##hadd(T x, T y) { return __cl_hadd(x, y); }                                  \
    constexpr T __##u##rhadd(T x, T y) { return __cl_rhadd(x, y); }                                \
    constexpr unsigned __##u##sad(T x, T y, unsigned sum) { return __cl_abs_diff(x, y) + sum; }
WITH_SIGN(, int, long)
WITH_SIGN(u, unsigned, unsigned long)
#undef WITH_SIGN

/* In `result`, x and y are the operands as vectors of the type V. */
#define PACKED(name, V, result)                                                                    \
    constexpr unsigned name(unsigned a, unsigned b) {                                              \
        __cl_##V x = __cl_as_##V(a), y = __cl_as_##V(b);                                           \
        return __cl_as_uint(result);                                                               \
    }
#define PACKED_UNARY(name, V, result)                                                              \
    constexpr unsigned name(unsigned a) {                                                          \
        __cl_##V x = __cl_as_##V(a);                                                               \
        return __cl_as_uint(result);                                                               \
    }
#define COMPARE(name, V, op) PACKED(__vcmp##name, V, x op y) PACKED(__vset##name, V, -(x op y))
#define EITHER_SIGN(s, n, V)                                                                       \
    PACKED(__vabsdiff##s##n, V, __cl_abs_diff(x, y))                                               \
    PACKED(__vmax##s##n, V, __cl_max(x, y))                                                        \
    PACKED(__vmin##s##n, V, __cl_min(x, y))                                                        \
    COMPARE(ge##s##n, V, >=) COMPARE(gt##s##n, V, >) COMPARE(le##s##n, V, <=)                      \
    COMPARE(lt##s##n, V, <)                                                                        \
    constexpr unsigned __vsad##s##n(unsigned a, unsigned b) {                                      \
        return __sum_of##n(__vabsdiff##s##n(a, b));                                                \
    }
#define FAMILY(n, Signed, Unsigned)                                                                \
    EITHER_SIGN(s, n, Signed) EITHER_SIGN(u, n, Unsigned)                                          \
    COMPARE(eq##n, Unsigned, ==) COMPARE(ne##n, Unsigned, !=)                                      \
    PACKED(__vadd##n, Unsigned, x + y) PACKED(__vsub##n, Unsigned, x - y)                          \
    PACKED(__vaddss##n, Signed, __cl_add_sat(x, y))                                                \
    PACKED(__vaddus##n, Unsigned, __cl_add_sat(x, y))                                              \
    PACKED(__vsubss##n, Signed, __cl_sub_sat(x, y))                                                \
    PACKED(__vsubus##n, Unsigned, __cl_sub_sat(x, y))                                              \
    PACKED(__vhaddu##n, Unsigned, __cl_hadd(x, y))                                                 \
    PACKED(__vavgu##n, Unsigned, __cl_rhadd(x, y))                                                 \
    PACKED(__vavgs##n, Signed, __cl_hadd(x, y) < 0 ? __cl_hadd(x, y) : __cl_rhadd(x, y))           \
    PACKED_UNARY(__vabs##n, Signed, __cl_abs(x))                                                   \
    PACKED_UNARY(__vabsss##n, Signed, __cl_max(x, __cl_sub_sat(x - x, x)))                         \
    PACKED_UNARY(__vneg##n, Signed, -x)                                                            \
    PACKED_UNARY(__vnegss##n, Signed, __cl_sub_sat(x - x, x))
constexpr unsigned __sum_of2(unsigned x) { return (x & 0xffff) + (x >> 16); }
constexpr unsigned __sum_of4(unsigned x) { return __sum_of2((x & 0xff00ff) + (x >> 8 & 0xff00ff)); }
FAMILY(2, short2, ushort2)
FAMILY(4, char4, uchar4)
#undef FAMILY
#undef EITHER_SIGN
#undef COMPARE
#undef PACKED_UNARY
#undef PACKED

#define DOT_PRODUCTS(T, word, byte, half)                                                          \
    constexpr T __dp4a(T a, T b, T sum) {                                                          \
        __cl_##word##4 p = __cl_convert_##word##4(__cl_as_##byte##4(a)) *                          \
                           __cl_convert_##word##4(__cl_as_##byte##4(b));                           \
        return sum + p.x + p.y + p.z + p.w;                                                        \
    }                                                                                              \
    constexpr T __dp2a_lo(T a, T b, T sum) {                                                       \
        __cl_##word##2 p = __cl_convert_##word##2(__cl_as_##half##2(a)) *                          \
                           __cl_convert_##word##2(__cl_as_##byte##4(b).lo);                        \
        return sum + p.x + p.y;                                                                    \
    }                                                                                              \
    constexpr T __dp2a_hi(T a, T b, T sum) { return __dp2a_lo(a, b >> 16, sum); }                  \
    __device__ T __dp4a(byte##4 a, byte##4 b, T sum) { return __dp4a((T &)a, (T &)b, sum); }       \
    __device__ T __dp2a_lo(half##2 a, byte##4 b, T sum) { return __dp2a_lo((T &)a, (T &)b, sum); } \
    __device__ T __dp2a_hi(half##2 a, byte##4 b, T sum) { return __dp2a_hi((T &)a, (T &)b, sum); }
DOT_PRODUCTS(int, int, char, short)
DOT_PRODUCTS(unsigned, uint, uchar, ushort)
#undef DOT_PRODUCTS
