/* CUDA's half and half2. A half is a number of the language here, so it has the operators. */

typedef __cl_half half, __half;
struct __align__(4) half2 { half x, y; };
typedef half2 __half2;

__device__ half2 make_half2(half x, half y) { return {x, y}; }
__device__ half2 __construct_half2(half x, half y) { return {x, y}; }
__device__ half2 __halves2half2(half x, half y) { return {x, y}; }
__device__ half2 __half2half2(half x) { return {x, x}; }
__device__ half2 __float2half2_rn(float x) { return {x, x}; }
__device__ half2 __floats2half2_rn(float x, float y) { return {x, y}; }
__device__ half2 __float22half2_rn(float2 v) { return {v.x, v.y}; }
__device__ float2 __half22float2(half2 v) { return {v.x, v.y}; }
__device__ half __low2half(half2 v) { return v.x; }
__device__ half __high2half(half2 v) { return v.y; }
__device__ float __low2float(half2 v) { return v.x; }
__device__ float __high2float(half2 v) { return v.y; }
__device__ half2 __low2half2(half2 v) { return {v.x, v.x}; }
__device__ half2 __high2half2(half2 v) { return {v.y, v.y}; }
__device__ half2 __lows2half2(half2 a, half2 b) { return {a.x, b.x}; }
__device__ half2 __highs2half2(half2 a, half2 b) { return {a.y, b.y}; }
__device__ half2 __lowhigh2highlow(half2 v) { return {v.y, v.x}; }

constexpr half __float2half(float x) { return x; }
constexpr half __double2half(double x) { return x; }
constexpr float __half2float(half x) { return x; }
constexpr short __half_as_short(half x) { return __cl_as_short(x); }
constexpr unsigned short __half_as_ushort(half x) { return __cl_as_ushort(x); }
constexpr half __short_as_half(short x) { return __cl_as_half(x); }
constexpr half __ushort_as_half(unsigned short x) { return __cl_as_half(x); }
__RN_CONVERSIONS(__float2half, float, half, __cl_convert_half)
__RN_INTEGER_CONVERSIONS(half, short, short, short)
__RN_INTEGER_CONVERSIONS(half, ushort, unsigned short, ushort)
__RN_INTEGER_CONVERSIONS(half, int, int, int)
__RN_INTEGER_CONVERSIONS(half, uint, unsigned, uint)
#undef __RN_INTEGER_CONVERSIONS
#undef __RN_CONVERSIONS

#define UNARY(name, name2, result)                                                                 \
    __device__ half name(half x) { return result; }                                                \
    __device__ half2 name2(half2 v) { return {name(v.x), name(v.y)}; }
#define BINARY(name, name2, result)                                                                \
    __device__ half name(half x, half y) { return result; }                                        \
    __device__ half2 name2(half2 a, half2 b) { return {name(a.x, b.x), name(a.y, b.y)}; }
#define MATH(name) UNARY(h##name, h2##name, __cl_##name(x))
MATH(ceil) MATH(cos) MATH(exp) MATH(exp10) MATH(exp2) MATH(floor) MATH(log) MATH(log10) MATH(log2)
MATH(rint) MATH(rsqrt) MATH(sin) MATH(sqrt) MATH(tanh) MATH(trunc)
UNARY(hrcp, h2rcp, 1 / x)
UNARY(__hneg, __hneg2, -x)
UNARY(__habs, __habs2, __cl_fabs(x))
BINARY(__hmax, __hmax2, __cl_fmax(x, y))
BINARY(__hmin, __hmin2, __cl_fmin(x, y))
BINARY(__hdiv, __h2div, x / y)
#define ARITHMETIC(name, op)                                                                       \
    BINARY(name, name##2, x op y)                                                                  \
    BINARY(name##_rn, name##2_rn, x op y)                                                          \
    BINARY(name##_sat, name##2_sat, __saturatef(x op y))
ARITHMETIC(__hadd, +) ARITHMETIC(__hsub, -) ARITHMETIC(__hmul, *)
__device__ half __hfma(half x, half y, half z) { return __cl_fma(x, y, z); }
__device__ half2 __hfma2(half2 a, half2 b, half2 c) {
    return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)};
}

#define OPERATOR(op, assign)                                                                       \
    __device__ half2 operator op(half2 a, half2 b) { return {a.x op b.x, a.y op b.y}; }            \
    __device__ half2 &operator assign(half2 &a, half2 b) { a = a op b; return a; }
OPERATOR(+, +=) OPERATOR(-, -=) OPERATOR(*, *=) OPERATOR(/, /=)
__device__ half2 operator-(half2 v) { return {-v.x, -v.y}; }

#define COMPARE(name, result)                                                                      \
    __device__ bool __h##name(half x, half y) { return result; }                                   \
    __device__ half2 __h##name##2(half2 a, half2 b) {                                              \
        return {__h##name(a.x, b.x), __h##name(a.y, b.y)};                                         \
    }                                                                                              \
    __device__ bool __hb##name##2(half2 a, half2 b) {                                              \
        return __h##name(a.x, b.x) && __h##name(a.y, b.y);                                         \
    }
COMPARE(eq, x == y) COMPARE(ne, x < y || x > y) COMPARE(lt, x < y) COMPARE(le, x <= y)
COMPARE(gt, x > y) COMPARE(ge, x >= y)
__device__ bool __hisnan(half x) { return x != x; }
__device__ int __hisinf(half x) { return __cl_isinf(x) ? (x < 0 ? -1 : 1) : 0; }
#undef COMPARE
#undef OPERATOR
#undef ARITHMETIC
#undef MATH
#undef BINARY
#undef UNARY
