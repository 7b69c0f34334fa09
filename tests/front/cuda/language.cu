/* The C++ that C-style kernels use, amid host code that must be skipped. */
#include "check.cuh"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <map>
#include <string>
#include <vector>

class Logger {
  public:
    explicit Logger(std::string name) : name_{std::move(name)}, lines_(0) {}
    template <typename... Rest> void say(Rest &&...rest) { lines_ += sizeof...(rest); }

  private:
    std::string name_;
    int lines_;
};
static const char *usage = R"text(unbalanced " ' { ( )text";
std::map<std::string, std::vector<int>> table = {{"a", {1, 2}}};
auto twice = [](int x) { return 2 * x; };
float scale(float x) { return x * 1'000; }

typedef struct Node_ Node;
struct Node_ {
    int value;
    Node *next;
};
const int axes = 1;
struct Ray {
    static const int axes = 3;
    typedef float3 Point;
    Point from, along;
    char signs[axes + 2];
    void print() const { std::printf("%f", from.x); }
} host_ray;
struct alignas(16) Padded {
    char c;
};
template <class T, int N = 2> struct Row {
    T at[N];
};
template <class T> using Pair = Row<T>;
enum Colour { RED, GREEN = 5 };
enum class Side : uint8_t { Left, Right = 200 };
enum class Hand { Right = 1 };

namespace shapes {
namespace flat {
constexpr int corners = 4;
}
using Length = float;
__device__ Length perimeter(Length side) { return flat::corners * side; }
} // namespace shapes

namespace small {
const int SIZE = 2;
struct Box { char bytes[SIZE]; };
__device__ int measure(int) { return sizeof(Box); }
__device__ float sqrt(float x) { return ::sqrt(x) + 1; }
} // namespace small
namespace large {
const int SIZE = 8 * small::SIZE;
typedef std::int32_t int32_t;
struct Box { int32_t words[SIZE]; };
__device__ int measure(float) { return sizeof(struct Box); }
__device__ int twice_over() { return 2 * measure(0); }
} // namespace large
namespace unused {
__device__ int max(int, int) { return 0; }
const int DEPTH = 1;
} // namespace unused
namespace used {
__device__ int popcount(int) { return 7; }
const int DEPTH = 2;
} // namespace used
using namespace used;

KERNEL(namespaces) {
    CHECK(small::measure(0.0f) == 2 and large::twice_over() == 128 and small::sqrt(4) == 3);
    CHECK(max(1, 2) == 2 && unused::max(1, 2) == 0 && popcount(0) == 7 && DEPTH == 2);
    int less = large::SIZE;
    CHECK(less < 17 && sizeof(large::Box) == 64 && ::sqrt(4.0f) == 2);
}

KERNEL(types) {
    static_assert(sizeof(float3) == 12 && alignof(float3) == 4 && alignof(float4) == 16, "");
    static_assert(sizeof(Ray) == 32 && axes == 1 && sizeof(Padded) == 16 && sizeof(Side) == 1, "");
    static_assert(sizeof(1 < 2) == 1 && sizeof('a') == 1 && alignof(double4) == 16, "");
    static_assert(sizeof(Row<Pair<short>, 3>) == 12 && sizeof(Row<Row<char>>) == 4, "");
    Node last = {2, nullptr}, first{1, &last};
    CHECK(first.next->value == 2 && !last.next && last.next == nullptr);
    Colour colour = Colour::GREEN;
    CHECK(colour - 6 < 0 && (int)Side::Right == 200 && static_cast<int>(Hand::Right) == 1);
    int corners = 9;
    CHECK(shapes::flat::corners == 4 && corners == 9 && shapes::perimeter(2) == 8);
    dim3 size(4, 2);
    CHECK(size.y == 2 && size.z == 1 && Ray().along.z == 0 && float(OPAQUE(3)) / 2 == 1.5f);
    CHECK(std::numeric_limits<unsigned short>::max() == 65535);
    CHECK(std::numeric_limits<int>::min() == INT32_MIN && std::numeric_limits<float>::min() > 0);
    CHECK(std::numeric_limits<float>::lowest() == -std::numeric_limits<float>::max());
}

__device__ void exchange(float &a, float &b) {
    float kept = a;
    a = b;
    b = kept;
}
__device__ int &middle(int *values, int count) { return values[count / 2]; }
__device__ float total(const float3 &v) { return v.x + v.y + v.z; }
template <class T, int N> __device__ int length(T (&)[N]) { return N; }

KERNEL(references) {
    float2 v = make_float2(1, 2);
    exchange(v.x, v.y);
    CHECK(v.x == 2 && v.y == 1);
    int values[5] = {};
    middle(values, OPAQUE(5)) = 7;
    auto &alias = values[2];
    const auto copy = alias;
    alias++;
    const double &converted = copy;
    CHECK(values[2] == 8 && copy == 7 && converted == 7.0 && length(values) == 5);
    CHECK(total(make_float3(1, 2, 3)) == 6 && total({1, v.x, 1}) == 4);
    float one = 1;
    CHECK(reinterpret_cast<unsigned &>(one) == 0x3f800000 && *(int *)&one == 0x3f800000);
}

inline __host__ __device__ float3 operator+(const float3 &a, const float3 &b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
}
__device__ __forceinline__ float3 operator*(float k, float3 v) {
    return make_float3(k * v.x, k * v.y, k * v.z);
}
__device__ float3 operator-(float3 v) { return -1 * v; }
__device__ void operator+=(float3 &a, float3 b) { a = a + b; }
__device__ bool operator<(float3 a, float3 b) { return total(a) < total(b); }

__device__ int which(int) { return 1; }
__device__ int which(double) { return 2; }
__device__ int which(int *) { return 3; }
__device__ int which(const int *) { return 4; }
__device__ int which(std::string *unreached);
__device__ int later(int a, int b = shapes::flat::corners + 1);
__device__ float3 fminf(float3 a, float3 b) { return a < b ? a : b; }

KERNEL(overloads) {
    float3 v = {1, 2, 3};
    v += 2 * v + -v;
    CHECK(v.x == 2 && v.z == 6 && -v < v && fminf(v, -v).y == -4 && fminf(2, 3) == 2);
    const int fixed[1] = {0};
    CHECK(which('a') == 1 && which(1.0f) == 2 && which(words) == 3 && which(fixed) == 4);
    CHECK(later(1) == 6 && later(1, 1) == 2);
    CHECK(sizeof(sqrt(2)) == 8 && sizeof(sqrt(2.0f)) == 4 && min(OPAQUE(-1), 1u) == 1);
}

__device__ int later(int a, int b) { return a + b; }

template <typename T> __device__ T zero() { return T(0); }
template <> __device__ int zero<int>() { return -1; }
template <class T> __device__ int kind(T) { return 1; }
template <class T> __device__ int kind(T *) { return 2; }
template <class T, int N> __device__ T sum(const Row<T, N> &row) {
    T result = 0;
    for (int i = 0; i < N; i++)
        result += row.at[i];
    return result;
}
template <unsigned N> __device__ unsigned power(unsigned x) {
    if constexpr (N == 0)
        return 1;
    else
        return x * power<N - 1>(x);
}
template <class A, class B> __device__ auto product(A a, B b) -> decltype(a * b) { return a * b; }

constexpr __host__ __device__ int rounded_up(int n, int step) {
    int result = 0;
    while (result < n)
        result += step;
    return result;
}
constexpr __host__ __device__ int factorial(int n) { return n ? n * factorial(n - 1) : 1; }
constexpr int ROOM = rounded_up(factorial(4), 16);

template <class T, int N> KERNEL(templates) {
    T cells[ROOM + N];
    static_assert(sizeof(cells) == (32 + N) * sizeof(T), "");
    CHECK(zero<T>() == 0 && zero<int>() == -1 && kind(1) == 1 && kind(cells) == 2);
    CHECK(sum(Row<T, 3>{{1, 2, N}}) == 3 + N && power<(N > 2 ? 3 : 2)>(OPAQUE(2)) == 2 * N);
    CHECK(product(3, 0.5f) == 1.5f && rounded_up(OPAQUE(5), 4) == 8);
}

extern "C" {
[[maybe_unused]] static __global__ void __launch_bounds__(64) linkage(int *words) {
    CHECK(blockDim.x == 64 && gridDim.x == 2 && gridDim.y == 1 && warpSize == 32);
    uint3 place = threadIdx;
    CHECK(place.x == threadIdx.x && place.z == 0 && blockIdx.x < 2);
}
}

int main() {
    Logger{usage}.say(twice(1), scale(1));
    RUN(namespaces), RUN(types), RUN(references), RUN(overloads), RUN(linkage);
    RUN(templates<float, 4>), RUN(templates<unsigned char, 2>);
    return failures;
}
