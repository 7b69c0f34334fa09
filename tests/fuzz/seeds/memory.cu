typedef struct N_ N;
struct N_ { N *next; float v; };
__constant__ float w[2] = {1, 2};
__device__ int count;
extern __shared__ char raw[];
constexpr int up(int n) { int r = 1; while (r < n) switch (r) { default: r *= 2; } return r; }
__device__ N operator+(const N &a, N b) { return {a.next, a.v + b.v}; }
__device__ float *cell(int (&i)[2]) { __shared__ float c[up(3)]; static int z; return c + i[z]; }
__device__ float get(__cl_image2d_t t) { return __cl_read_imagef((__cl_image1d_t)t, t_sampler, 0).x; }
extern "C" __global__ void k(N *n, __cl_image2d_t t) {
    int i[2]{count++, (int)threadIdx.x};
    const auto &m = *n + N{0, w[raw[0]]};
    auto *p = cell(i);
    decltype(m.v) y(get(t));
    reinterpret_cast<int &>(*p) = y + operator+(m, {n}).v;
}
