/* Complex numbers: the C functions of cuComplex.h, and the template that Thrust, libcu++, CuPy and
 * PyCUDA each have. */

namespace thrust = global;
namespace pycuda = global;

typedef float2 cuFloatComplex, cuComplex, cufftComplex;
typedef double2 cuDoubleComplex, cufftDoubleComplex;
typedef float cufftReal;
typedef double cufftDoubleReal;

#define FUNCTIONS(T, Name, f)                                                                      \
    __device__ T##2 make_cu##Name##Complex(T re, T im) { return {re, im}; }                        \
    __device__ T cuCreal##f(T##2 z) { return z.x; }                                                \
    __device__ T cuCimag##f(T##2 z) { return z.y; }                                                \
    __device__ T cuCabs##f(T##2 z) { return __cl_hypot(z.x, z.y); }                                \
    __device__ T##2 cuConj##f(T##2 z) { return {z.x, -z.y}; }                                      \
    __device__ T##2 cuCadd##f(T##2 a, T##2 b) { return {a.x + b.x, a.y + b.y}; }                   \
    __device__ T##2 cuCsub##f(T##2 a, T##2 b) { return {a.x - b.x, a.y - b.y}; }                   \
    __device__ T##2 cuCmul##f(T##2 a, T##2 b) { return __product(a, b); }                          \
    __device__ T##2 cuCdiv##f(T##2 a, T##2 b) { return __quotient(a, b); }                         \
    __device__ T##2 cuCfma##f(T##2 a, T##2 b, T##2 c) { return cuCadd##f(__product(a, b), c); }
FUNCTIONS(float, Float, f) FUNCTIONS(double, Double, )
#undef FUNCTIONS
__device__ float2 make_cuComplex(float re, float im) { return {re, im}; }
__device__ double2 cuComplexFloatToDouble(float2 z) { return {z.x, z.y}; }
__device__ float2 cuComplexDoubleToFloat(double2 z) { return {(float)z.x, (float)z.y}; }

template <class Z> __device__ Z __product(Z a, Z b) {
    return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};
}
/* Both are scaled first, so that the divisor's square cannot overflow. */
template <class Z> __device__ Z __quotient(Z a, Z b) {
    auto size = __cl_fabs(b.x) + __cl_fabs(b.y);
    Z turned = {b.x / size, -b.y / size}, top = __product(Z{a.x / size, a.y / size}, turned);
    auto bottom = turned.x * turned.x + turned.y * turned.y;
    return {top.x / bottom, top.y / bottom};
}

template <class T> struct __align__(2 * sizeof(T)) complex {
    using value_type = T;
    T x, y;
};

#define OF_COMPLEX template <class T> __device__
#define Z complex<T>
OF_COMPLEX Z __construct_complex(T re = 0, T im = 0) { return {re, im}; }
template <class T, class U> __device__ Z __construct_complex(complex<U> z) {
    return {(T)z.x, (T)z.y};
}
OF_COMPLEX T __member_real(Z z) { return z.x; }
OF_COMPLEX T __member_imag(Z z) { return z.y; }
OF_COMPLEX void __member_real(Z &z, typename Z::value_type re) { z.x = re; }
OF_COMPLEX void __member_imag(Z &z, typename Z::value_type im) { z.y = im; }
OF_COMPLEX T real(Z z) { return z.x; }
OF_COMPLEX T imag(Z z) { return z.y; }
OF_COMPLEX T abs(Z z) { return __cl_hypot(z.x, z.y); }
OF_COMPLEX T arg(Z z) { return __cl_atan2(z.y, z.x); }
OF_COMPLEX T norm(Z z) { return z.x * z.x + z.y * z.y; }
OF_COMPLEX Z conj(Z z) { return {z.x, -z.y}; }
OF_COMPLEX Z polar(T size, T angle) { return {size * __cl_cos(angle), size * __cl_sin(angle)}; }
OF_COMPLEX Z exp(Z z) { return polar(__cl_exp(z.x), z.y); }
OF_COMPLEX Z log(Z z) { return {__cl_log(abs(z)), arg(z)}; }
OF_COMPLEX Z sqrt(Z z) {
    T larger = __cl_sqrt(abs(z) / 2 + __cl_fabs(z.x) / 2);
    T smaller = larger == 0 ? larger : __cl_fabs(z.y) / (2 * larger);
    return {z.x < 0 ? smaller : larger, __cl_copysign(z.x < 0 ? larger : smaller, z.y)};
}
OF_COMPLEX Z operator-(Z z) { return {-z.x, -z.y}; }
OF_COMPLEX bool operator==(Z a, Z b) { return a.x == b.x && a.y == b.y; }
OF_COMPLEX bool operator!=(Z a, Z b) { return !(a == b); }

/* Each result in turn: of two complex numbers, of one and a real `r`, and of `r` and one. */
#define OPERATOR(op, both, real_last, real_first)                                                  \
    OF_COMPLEX Z operator op(Z a, Z b) { return both; }                                            \
    OF_COMPLEX Z operator op(Z a, typename Z::value_type r) { return real_last; }                  \
    OF_COMPLEX Z operator op(typename Z::value_type r, Z b) { return real_first; }                 \
    template <class T, class U> __device__ Z &operator op##=(Z &a, U b) {                          \
        a = a op b;                                                                                \
        return a;                                                                                  \
    }
OPERATOR(+, Z(a.x + b.x, a.y + b.y), Z(a.x + r, a.y), Z(r + b.x, b.y))
OPERATOR(-, Z(a.x - b.x, a.y - b.y), Z(a.x - r, a.y), Z(r - b.x, -b.y))
OPERATOR(*, __product(a, b), Z(a.x * r, a.y * r), Z(r * b.x, r * b.y))
OPERATOR(/, __quotient(a, b), Z(a.x / r, a.y / r), __quotient(Z(r), b))
#undef OPERATOR
#undef Z
#undef OF_COMPLEX
