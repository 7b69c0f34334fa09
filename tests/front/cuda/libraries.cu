// What kernels take from the toolkit's libraries, and structs that describe types.
#include "check.cuh"

#include <cooperative_groups.h>
#include <cuComplex.h>
#include <cufft.h>
#include <curand_kernel.h>
#include <thrust/complex.h>
#include <type_traits>

__device__ bool near(float a, float b) { return fabsf(a - b) < 1e-5f; }

KERNEL(c_complex) {
    cufftComplex a = make_cuFloatComplex(OPAQUE(3), 4), b = make_cuComplex(1, -2);
    cuComplex product = cuCmulf(a, b), back = cuCdivf(product, b);
    CHECK(cuCrealf(product) == 11 && cuCimagf(product) == -2 && near(cuCabsf(a), 5));
    CHECK(near(back.x, 3) && near(back.y, 4));
    CHECK(cuConjf(a).y == -4 && cuCaddf(a, b).y == 2 && cuCsubf(a, b).y == 6);
    CHECK(cuCfmaf(a, b, a).x == 14);
    cuComplex huge = make_cuComplex(OPAQUE(1e30f), 1e30f);
    CHECK(near(cuCdivf(huge, huge).x, 1));
}

typedef thrust::complex<float> complex;

KERNEL(complex_template) {
    complex a(OPAQUE(3), 4), sum = 0, unit = thrust::polar(1.0f, 0.5f);
    CHECK(sizeof(complex) == 8 && alignof(complex) == 8);
    sum += a * complex(1, -2);
    sum *= 2.0f;
    sum -= 1.0f;
    CHECK(sum.real() == 21 && sum.imag() == -4 && sum == complex(21, -4) && sum != conj(sum));
    sum.imag(7);
    CHECK((1.0f - sum).real() == -20 && (-sum / 2.0f).imag() == -3.5f);
    CHECK(near(abs(a), 5) && norm(a) == 25 && near(arg(unit), 0.5f));
    CHECK(near(abs(sqrt(-a) - complex(1, -2)), 0) && near(abs(25.0f / a - conj(a)), 0));
    CHECK(near(abs(exp(log(a)) - a), 0));
    sum = 2;
    CHECK(sum.real() == 2 && sum.imag() == 0);
}

// The numbers are cuRAND's.
KERNEL(random_floats) {
    curandState state, stepped;
    curand_init(OPAQUE(7), 0, 0, &state);
    CHECK(curand(&state) == 0x4d219e03 && sizeof state == 48);
    stepped = state;
    for (int i = 0; i < threadIdx.x; i++)
        curand(&stepped);
    skipahead(threadIdx.x, &state);
    CHECK(curand(&state) == curand(&stepped));

    curand_init(0x123456789abc, OPAQUE(1000003), 77, &state);
    CHECK(curand(&state) == 0x112e53c4 && curand_uniform(&state) == 0x1.9bfb56p-1f);
    CHECK(near(curand_normal(&state), 0.23204392f) && near(curand_normal(&state), -0.00669046f));
}

KERNEL(random_doubles) {
    curandState state;
    curand_init(0x123456789abc, 1000003, OPAQUE(81), &state);
    CHECK(curand_uniform_double(&state) == 0x1.65f0d7066226ap-1);
    CHECK(fabs(curand_normal_double(&state) - 1.97929818566942) < 1e-13);
}

template <class T, int N = 2> struct pack { typedef T type; enum { lanes = 1 }; };
template <> struct pack<float> { typedef float2 type; static const int lanes = 2; };
template <class T> struct pack<T, 4> { using type = int4; constexpr static int lanes = 4; };
template <> struct pack<char, 4> { using type = char4; static constexpr int lanes = 44; };
template <class T> struct wider;
template <> struct wider<short> { typedef int type; };
template <class T> constexpr T third = T(1) / 3;
struct options { using real = float; static constexpr int taps = 5; };

template <class Options> __device__ typename Options::real mean(int sum) {
    return typename Options::real(sum) / Options::taps;
}
template <class T> __device__ std::enable_if_t<std::is_integral<T>::value, int> kind(T) { return 1; }
template <class T> __device__ std::enable_if_t<std::is_floating_point_v<T>, int> kind(T) { return 2; }
template <class T, typename std::enable_if<sizeof(T) == 2, int>::type = 0>
__device__ typename wider<T>::type doubled(T x) { return 2 * x; }

KERNEL(traits) {
    pack<float>::type pair = {1, 2};
    CHECK(sizeof(struct pack<float>) == 1);
    CHECK(pair.y == 2 && pack<float, 2>::lanes * 3 == 6 && pack<int>::lanes == 1);
    CHECK(sizeof(pack<short, 4>::type) == 16 && pack<short, 4>::lanes == 4);
    CHECK(sizeof(pack<char, 4>::type) == 4 && pack<char, 4>::lanes == 44);
    CHECK(std::is_same<pack<short>::type, short>::value && !std::is_same_v<int, unsigned>);
    CHECK(sizeof(std::conditional_t<(options::taps > 4), char, int>) == 1);
    CHECK(mean<options>(10) == 2 && third<int> == 0 && near(third<float>, 0.33333f));
    CHECK(kind(1u) == 1 && kind(1.0f) == 2 && doubled((short)30000) == 60000);
}

KERNEL(active_threads) {
    if (threadIdx.x % 4 == 1) {
        auto active = cooperative_groups::coalesced_threads();
        CHECK(active.size() == 8 && active.thread_rank() == threadIdx.x % 32 / 4);
        CHECK(active.shfl(threadIdx.x, 2) == threadIdx.x / 32 * 32 + 9);
    }
}

int main() {
    RUN(c_complex), RUN(complex_template), RUN(random_floats), RUN(random_doubles), RUN(traits);
    RUN(active_threads);
    return failures;
}
