/* The start of CUDA's prelude: its macros and types. The prelude is written in the dialect itself,
 * and reaches OpenCL's types and functions by the prefix __cl_. Like the rest of a .cu file, each
 * declaration is parsed only if a kernel needs it. */

/* Sources test these to choose between plain code and inline PTX for newer hardware. */
#define __CUDACC__ 1
#define __NVCC__ 1
#define __CUDA_ARCH__ 700
#define __CUDACC_VER_MAJOR__ 12
#define __CUDACC_VER_MINOR__ 0
#define CUDA_VERSION 12000
#define CUDART_VERSION 12000
#define __cplusplus 201703L
#define __linux__ 1
#define __LP64__ 1
#define __GNUC__ 12
#define __GNUC_MINOR__ 0
#define __GNUC_PATCHLEVEL__ 0

#define __host__
#define __managed__ __device__
#define __forceinline__ inline
#define __noinline__
#define __grid_constant__
#define __launch_bounds__(...)
#define __builtin_assume(...) ((void)0)
#define __builtin_expect(value, expected) (value)
#define __align__(bytes) __attribute__((aligned(bytes)))
#define alignas(bytes) __attribute__((aligned(bytes)))
#define noexcept
#define nullptr ((void *)0)
#define assert(...) ((void)0)

#define INT8_MIN (-128)
#define INT8_MAX 127
#define UINT8_MAX 255
#define INT16_MIN (-32768)
#define INT16_MAX 32767
#define UINT16_MAX 65535
#define INT32_MIN INT_MIN
#define INT32_MAX INT_MAX
#define UINT32_MAX UINT_MAX
#define INT64_MIN LONG_MIN
#define INT64_MAX LONG_MAX
#define UINT64_MAX ULONG_MAX
#define LLONG_MIN LONG_MIN
#define LLONG_MAX LONG_MAX
#define ULLONG_MAX ULONG_MAX
#define SIZE_MAX ULONG_MAX
#define UINT32_C(x) x##U
#define INT64_C(x) x##L
#define UINT64_C(x) x##UL
#define CUDART_INF_F INFINITY
#define CUDART_NAN_F NAN
#define CUDART_PI_F ((float)M_PI)
#define CUDART_INF HUGE_VAL
#define CUDART_NAN ((double)NAN)
#define CUDART_PI M_PI

/* What these hold is global here. */
namespace std = global;
namespace cuda = global;
namespace cooperative_groups = global;

typedef signed char int8_t;
typedef unsigned char uint8_t, u_char;
typedef short int16_t;
typedef unsigned short uint16_t, ushort;
typedef int int32_t;
typedef unsigned uint32_t, uint;
typedef long int64_t, ptrdiff_t, intptr_t, ssize_t;
typedef unsigned long uint64_t, size_t, uintptr_t, ulong;

#define VECTORS(name, T)                                                                           \
    struct name##1 { T x; };                                                                       \
    struct __align__(2 * sizeof(T)) name##2 { T x, y; };                                           \
    struct name##3 { T x, y, z; };                                                                 \
    struct __align__(sizeof(T) == 8 ? 16 : 4 * sizeof(T)) name##4 { T x, y, z, w; };               \
    __device__ name##1 make_##name##1(T x) { return {x}; }                                         \
    __device__ name##2 make_##name##2(T x, T y) { return {x, y}; }                                 \
    __device__ name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }                         \
    __device__ name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
VECTORS(char, signed char)
VECTORS(uchar, unsigned char)
VECTORS(short, short)
VECTORS(ushort, unsigned short)
VECTORS(int, int)
VECTORS(uint, unsigned)
VECTORS(long, long)
VECTORS(ulong, unsigned long)
VECTORS(longlong, long)
VECTORS(ulonglong, unsigned long)
VECTORS(float, float)
VECTORS(double, double)
#undef VECTORS

/* These stand for std::numeric_limits<T>::max() and its like. */
template <class T> constexpr T __limit_infinity() { return INFINITY; }
template <class T> constexpr T __limit_quiet_NaN() { return NAN; }
template <class T> constexpr T __limit_epsilon() {
    return (T)0.5 == 0 ? 0 : sizeof(T) == 8 ? DBL_EPSILON : sizeof(T) == 4 ? FLT_EPSILON : 0x1p-10;
}
template <class T> constexpr T __limit_max() {
    if ((T)0.5 != 0)
        return sizeof(T) == 8 ? DBL_MAX : sizeof(T) == 4 ? FLT_MAX : 65504;
    return ULONG_MAX >> (64 - 8 * sizeof(T) + ((T)-1 < 0));
}
template <class T> constexpr T __limit_lowest() {
    return (T)0.5 != 0 ? (T)-__limit_max<T>() : (T)-1 < 0 ? (T)(-__limit_max<T>() - 1) : (T)0;
}
template <class T> constexpr T __limit_min() {
    if ((T)0.5 == 0)
        return __limit_lowest<T>();
    return sizeof(T) == 8 ? DBL_MIN : sizeof(T) == 4 ? FLT_MIN : 0x1p-14;
}

struct cudaPitchedPtr { void *ptr; size_t pitch, xsize, ysize; };
struct cudaExtent { size_t width, height, depth; };
struct cudaPos { size_t x, y, z; };

/* From <type_traits>. */
template <class T, class U> struct is_same { static constexpr bool value = false; };
template <class T> struct is_same<T, T> { static constexpr bool value = true; };
template <class T, class U> constexpr bool is_same_v = is_same<T, U>::value;
template <bool B, class T, class F> struct conditional { using type = F; };
template <class T, class F> struct conditional<true, T, F> { using type = T; };
template <bool B, class T, class F> using conditional_t = typename conditional<B, T, F>::type;
template <bool B, class T = void> struct enable_if {};
template <class T> struct enable_if<true, T> { using type = T; };
template <bool B, class T = void> using enable_if_t = typename enable_if<B, T>::type;
#define TRAIT(name, holds)                                                                         \
    template <class T> constexpr bool name##_v = holds;                                            \
    template <class T> struct name { static constexpr bool value = name##_v<T>; };
#define EITHER_SIGN(word) (is_same_v<T, signed word> || is_same_v<T, unsigned word>)
TRAIT(is_floating_point, (is_same_v<T, float> || is_same_v<T, double>))
TRAIT(is_integral, (is_same_v<T, bool> || EITHER_SIGN(char) || EITHER_SIGN(short) ||
                    EITHER_SIGN(int) || EITHER_SIGN(long)))
#undef EITHER_SIGN
#undef TRAIT
