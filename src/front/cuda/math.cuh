/* CUDA's floating-point functions and intrinsics. `constexpr` lets a call with constants fold. */

/* The precision in which C++ computes a function of this argument. */
constexpr float __real(float x) { return x; }
template <class T> constexpr double __real(T x) { return x; }

#define UNARY_AS(name, opencl)                                                                     \
    constexpr float name##f(float x) { return __cl_##opencl(x); }                                  \
    template <class T> constexpr auto name(T x) { return __cl_##opencl(__real(x)); }
#define UNARY(name) UNARY_AS(name, name)
#define BINARY(name)                                                                               \
    constexpr float name##f(float x, float y) { return __cl_##name(x, y); }                        \
    template <class T, class U> constexpr auto name(T x, U y) {                                    \
        return __cl_##name(__real(x), __real(y));                                                  \
    }
UNARY(acos) UNARY(acosh) UNARY(asin) UNARY(asinh) UNARY(atan) UNARY(atanh) UNARY(cbrt) UNARY(ceil)
UNARY(cos) UNARY(cosh) UNARY(cospi) UNARY(erf) UNARY(erfc) UNARY(exp) UNARY(exp10) UNARY(exp2)
UNARY(expm1) UNARY(fabs) UNARY(floor) UNARY(lgamma) UNARY(log) UNARY(log10) UNARY(log1p)
UNARY(log2) UNARY(logb) UNARY(rint) UNARY(round) UNARY(rsqrt) UNARY(sin) UNARY(sinh) UNARY(sinpi)
UNARY(sqrt) UNARY(tan) UNARY(tanh) UNARY(tgamma) UNARY(trunc) UNARY_AS(nearbyint, rint)
BINARY(atan2) BINARY(copysign) BINARY(fdim) BINARY(fmax) BINARY(fmin) BINARY(fmod) BINARY(hypot)
BINARY(nextafter) BINARY(pow) BINARY(remainder)
#undef UNARY_AS
#undef UNARY
#undef BINARY

constexpr float pow(float x, int n) { return __cl_pown(x, n); }

#define TEST(name) template <class T> constexpr bool name(T x) { return __cl_##name(__real(x)); }
TEST(isfinite) TEST(isinf) TEST(isnan) TEST(signbit)
#undef TEST

#define IN_PRECISION(T, f)                                                                         \
    constexpr T fma##f(T x, T y, T z) { return __cl_fma(x, y, z); }                                \
    constexpr T ldexp##f(T x, int n) { return __cl_ldexp(x, n); }                                  \
    constexpr T scalbn##f(T x, int n) { return __cl_ldexp(x, n); }                                 \
    constexpr int ilogb##f(T x) { return __cl_ilogb(x); }                                          \
    constexpr long lrint##f(T x) { return __cl_convert_long_sat_rte(x); }                          \
    constexpr long llrint##f(T x) { return __cl_convert_long_sat_rte(x); }                         \
    constexpr long lround##f(T x) { return __cl_convert_long_sat(__cl_round(x)); }                 \
    constexpr long llround##f(T x) { return __cl_convert_long_sat(__cl_round(x)); }                \
    __device__ T rcbrt##f(T x) { return 1 / __cl_cbrt(x); }                                        \
    __device__ T rhypot##f(T x, T y) { return 1 / __cl_hypot(x, y); }                              \
    __device__ T norm3d##f(T x, T y, T z) { return __cl_hypot(__cl_hypot(x, y), z); }              \
    __device__ T rnorm3d##f(T x, T y, T z) { return 1 / __cl_hypot(__cl_hypot(x, y), z); }         \
    __device__ T normcdf##f(T x) { return __cl_erfc(x * (T)-M_SQRT1_2) / 2; }                      \
    __device__ T frexp##f(T x, int *exponent) { return __cl_frexp(x, exponent); }                  \
    __device__ T modf##f(T x, T *whole) { return __cl_modf(x, whole); }                            \
    __device__ T remquo##f(T x, T y, int *quotient) { return __cl_remquo(x, y, quotient); }        \
    __device__ void sincos##f(T x, T *sine, T *cosine) { *sine = __cl_sincos(x, cosine); }         \
    __device__ void sincospi##f(T x, T *sine, T *cosine) {                                         \
        *sine = __cl_sinpi(x);                                                                     \
        *cosine = __cl_cospi(x);                                                                   \
    }
IN_PRECISION(float, f)
IN_PRECISION(float, )
IN_PRECISION(double, )
#undef IN_PRECISION

template <class T, class U, class V> constexpr double fma(T x, U y, V z) {
    return __cl_fma((double)x, (double)y, (double)z);
}
template <class T, class U> constexpr auto min(T x, U y) {
    return __cl_min((decltype(x + y))x, (decltype(x + y))y);
}
template <class T, class U> constexpr auto max(T x, U y) {
    return __cl_max((decltype(x + y))x, (decltype(x + y))y);
}
constexpr float abs(float x) { return __cl_fabs(x); }
constexpr double abs(double x) { return __cl_fabs(x); }

#define FAST(name) __device__ float __##name##f(float x) { return __cl_native_##name(x); }
FAST(sin) FAST(cos) FAST(tan) FAST(exp) FAST(exp10) FAST(log) FAST(log2) FAST(log10)
#undef FAST
__device__ float __powf(float x, float y) { return __cl_native_powr(x, y); }
__device__ float __fdividef(float x, float y) { return __cl_native_divide(x, y); }
__device__ float fdividef(float x, float y) { return __cl_native_divide(x, y); }
__device__ float __saturatef(float x) { return __cl_clamp(x, 0.0f, 1.0f); }
__device__ float __frsqrt_rn(float x) { return 1 / __cl_sqrt((double)x); }
__device__ void __sincosf(float x, float *sine, float *cosine) {
    *sine = __cl_native_sin(x);
    *cosine = __cl_native_cos(x);
}

/* Operations are fused only within one function, so these never are. */
#define ROUNDED(T, f)                                                                              \
    __device__ T __##f##add_rn(T x, T y) { return x + y; }                                         \
    __device__ T __##f##sub_rn(T x, T y) { return x - y; }                                         \
    __device__ T __##f##mul_rn(T x, T y) { return x * y; }                                         \
    __device__ T __##f##div_rn(T x, T y) { return x / y; }                                         \
    __device__ T __##f##rcp_rn(T x) { return 1 / x; }                                              \
    __device__ T __##f##sqrt_rn(T x) { return __cl_sqrt(x); }
ROUNDED(float, f)
ROUNDED(double, d)
#undef ROUNDED
__device__ float __fmaf_rn(float x, float y, float z) { return __cl_fma(x, y, z); }
__device__ double __fma_rn(double x, double y, double z) { return __cl_fma(x, y, z); }

/* A conversion in each rounding mode. half.cuh uses it too. */
#define __RN_CONVERSIONS(name, From, To, convert)                                                  \
    constexpr To name##_rn(From x) { return convert##_rte(x); }                                    \
    constexpr To name##_rz(From x) { return convert##_rtz(x); }                                    \
    constexpr To name##_ru(From x) { return convert##_rtp(x); }                                    \
    constexpr To name##_rd(From x) { return convert##_rtn(x); }
#define __RN_INTEGER_CONVERSIONS(real, name, T, opencl)                                            \
    __RN_CONVERSIONS(__##real##2##name, real, T, __cl_convert_##opencl##_sat)                      \
    __RN_CONVERSIONS(__##name##2##real, T, real, __cl_convert_##real)
#define WITH_INTEGERS(real)                                                                        \
    __RN_INTEGER_CONVERSIONS(real, int, int, int)                                                  \
    __RN_INTEGER_CONVERSIONS(real, uint, unsigned, uint)                                           \
    __RN_INTEGER_CONVERSIONS(real, ll, long, long)                                                 \
    __RN_INTEGER_CONVERSIONS(real, ull, unsigned long, ulong)
WITH_INTEGERS(float)
WITH_INTEGERS(double)
#undef WITH_INTEGERS
__RN_CONVERSIONS(__double2float, double, float, __cl_convert_float)

constexpr int __float_as_int(float x) { return __cl_as_int(x); }
constexpr unsigned __float_as_uint(float x) { return __cl_as_uint(x); }
constexpr float __int_as_float(int x) { return __cl_as_float(x); }
constexpr float __uint_as_float(unsigned x) { return __cl_as_float(x); }
constexpr long __double_as_longlong(double x) { return __cl_as_long(x); }
constexpr double __longlong_as_double(long x) { return __cl_as_double(x); }
constexpr int __double2loint(double x) { return __cl_as_int2(x).x; }
constexpr int __double2hiint(double x) { return __cl_as_int2(x).y; }
constexpr double __hiloint2double(int high, int low) {
    return __cl_as_double(__cl_upsample(high, (unsigned)low));
}
