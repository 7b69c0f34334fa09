namespace a { const int N = 2; struct P { int x, y; void f() {} }; }
namespace b { constexpr int N = a::N * 2; enum class E : char { A, B }; }
using namespace b;
template <class T, int M = N> struct Row { T at[M]; };
template <class T> using Two = Row<T, 2>;
template <class T, int M> __device__ T &last(Row<T, M> &r, int back = 1) { return r.at[M - back]; }
template <int M> __device__ auto power(float x) {
    if constexpr (M) return x * power<M - 1>(x); else return 1.0f;
}
template <> __device__ auto power<9>(float x) { return x; }
template <class T> __global__ void k(T *o, bool f) {
    Row<Two<T>> r{};
    last(last(r)) = power<2>(T(f)) + static_cast<int>(E::B);
    *o = r.at[1].at[0];
}
int main() { k<float><<<1, 1>>>(R"x(})x", 1'0); }
