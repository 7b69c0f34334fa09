/* The CUDA dialect without a device: which kernels a file has, and what is refused. */
#include "harness.h"

static front_source cuda_source(const char *code) {
    front_source source = harness_source(code);
    source.file.name = "k.CU";
    return source;
}

static void expect_kernels(const front_source *source, const char *names) {
    const front_unit *unit = harness_build(source, 1);
    text found = {.memory = harness_scratch()};
    for (uint32_t i = 0; i < front_kernel_count(unit); i++)
        text_printf(&found, "%s%s", i ? " " : "", front_kernel_signature(unit, i)->name);
    assert_string_equal(text_string(&found), names);
}

static void finds_kernels_and_their_instances(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"__global__ void a(); __global__ void a() {} __global__ void a(int) {}", "a a_2"},
        {"template <class T, int N> __global__ void k(T *) {}\n"
         "template __global__ void k<float, -1>(float *);\n"
         "template <class U> void host(U *p) { k<U, 1><<<1, 1>>>(p); }\n"
         "int main() { k<uchar4, 2 * 4><<<1, 1>>>(0); k<uchar4, 8><<<1, 1>>>(0); }",
         "k_float__1 k_uchar4_8"},
        {"template <int N = 3> __global__ void k() {}", "k_3"},
        {"UNKNOWN_MACRO(a, b)\nstatic __global__ void k() {}\nTEST(a, b) { k<<<1, 1>>>(); }", "k"},
        {"A::A() : x{1}, y(2) {}\nbool A::operator<(A) const { return 'a' < 1; }\n"
         "__global__ void k() {} int \xc3\xa9 = 1;",
         "k"},
        {"#include <none>\n#include \"none.h\"\n#if __has_include(<a/b.h>) or not NEWER(1, 2)\n"
         "__global__ void k() {}\n#endif",
         "k"},
        {"__device__ void unreached() { asm(\"x\"); } __device__ int f(Unknown);\n"
         "__device__ int f(int) { return 1; } __global__ void k() { f(1); }",
         "k"},
        {"__global__ void k(int *local, int *kernel) { int global = *local, half = global; }", "k"},
        {"", ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        front_source source = cuda_source(cases[i][0]);
        expect_kernels(&source, cases[i][1]);
    }
}

static void options_name_instances_and_spare_the_prelude(void **state) {
    (void)state;
    front_source source =
        cuda_source("template <class U> __global__ void k(U *p) { *p = min(T, 2); }");
    source.defines = (const char *[]){"T=1", "x=2", "RUNNEL_INSTANCES=k<int>, k<double>"};
    source.define_count = 3;
    expect_kernels(&source, "k_int k_double");
}

static void describes_hidden_parameters(void **state) {
    (void)state;
    front_source source = cuda_source(
        "__constant__ int table[2][3]; __device__ const int fixed = 1; extern __shared__ int a[];\n"
        "__global__ void k(const float4 *in, float3 *out, cudaTextureObject_t t) {\n"
        "    extern __shared__ float b[];\n"
        "    *a = *b + table[1][fixed] + tex3D<float>(t, 0, 0, __ballot_sync(1, 1));\n"
        "}");
    const front_unit *unit = harness_build(&source, 1);
    const kernel_signature *k = front_kernel_signature(unit, 0);
    const kernel_param *p = k->params;
    assert_true(k->param_count == 6 && k->hidden_count == 2 && k->needs_warps);
    assert_true(p[0].is_const && p[0].element.scalar == KERNEL_F32 && p[0].element.components == 4);
    assert_true(p[1].element.scalar == KERNEL_UNTYPED && p[1].element.size_bytes == 12);
    assert_true(p[2].texture_shape == KERNEL_TEXTURE_3D && p[3].role == KERNEL_SAMPLER);
    assert_string_equal(p[3].name, "t_sampler");
    assert_true(p[4].role == KERNEL_LOCAL && p[5].space == IR_CONSTANT);
    uint32_t count = 0;
    const front_variable *variables = front_variables(unit, &count);
    assert_true(count == 1 && variables->count == 6 && !variables->bytes);
    assert_string_equal(variables->name, p[5].name);
}

static void refuses_what_a_kernel_reaches(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"class C { public: int x; };", "C c;", "k.CU:1:1: error: C++ classes are not supported"},
        {"struct C { int x; C() : x(1) {} };", "C c;", "use a plain struct"},
        {"struct C { int x = 1; };", "C c;", "use a plain struct"},
        {"struct B {}; struct C : B {};", "C c;", "use a plain struct"},
        {"struct C { __device__ int f() { return 1; } };", "C c; c.f();", "use a plain struct"},
        {"texture<float, 2> old;", "tex2D(old, 0, 0);", "pass a cudaTextureObject_t"},
        {"int host() { return 1; }", "host();", "'host' belongs to the host"},
        {"int host;", "*g = host;", "'host' belongs to the host"},
        {"#include \"helper.h\"\n", "lerp(1);", "it may be in \"helper.h\", which was not found"},
        {"", "asm volatile(\"trap;\");", "inline PTX is not supported"},
        {"", "auto f = [](int x) { return x; };", "lambdas are not supported"},
        {"", "int a[2]; for (int x : a);", "range-based for"},
        {"", "get_global_id(0);", "unknown function 'get_global_id'"},
        {"", "atomicAdd((short *)g, 1);",
         "k.CU:2:29: error: 'atomicAdd' does not take (short*, int)"},
        {"", "__shfl_sync(0, make_int3(0, 0, 0), 0);",
         "k.CU:2:29: error: '__shfl_sync' does not take"},
        {"", "float2 a; a + a;", "'operator+' does not take (float2, float2)"},
        {"", "float *f = g;", "cannot convert 'int*' to 'float*'"},
        {"", "int &r = 1;", "needs a variable of its type"},
        {"", "cooperative_groups::this_grid().sync();", "'sync' does not take (grid_group)"},
        {"__constant__ int c;", "c = 1;", "read-only"},
        {"__device__ void f(long); __device__ void f(float);", "f(1);", "several overloads"},
        {"__device__ void f();", "f();", "'f' is declared but never defined"},
        {"__device__ int f(int n) { return f(n); }", "f(1);", "'f' calls itself"},
        {"__global__ void other() {}", "other<<<1, 1>>>();", "cannot launch another"},
        {"namespace a { const int N = 1; } namespace b { const int N = 2; }", "*g = N;",
         "several namespaces have a 'N'"},
        {"template <class T> __device__ T f(T, T);", "f(1, 1.0f);",
         "'f' does not take (int, float)"},
        {"template <class T> __global__ void t() {}", "", "-D 'RUNNEL_INSTANCES=t<...>'"},
        {"__global__ void t(cudaTextureObject_t x) { tex1D<int>(x, 0); tex2D<int>(x, 0, 0); }", "",
         "read as more than one shape"},
        {"template <class T> __global__ void t(Missing<T>) {} void host() { t<int><<<1, 1>>>(0); }",
         "", "unknown type 'Missing'"},
        {"template <class T> struct S {}; template <class T> struct S<T *> {};", "S<int> s;",
         "must be a parameter alone"},
        {"template <class, class> struct S; template <class T> struct S<T, int> {}; "
         "template <class T> struct S<int, T> {};",
         "S<int, int> s;", "several specialisations"},
        {"template <class T> struct S; template <> struct S<int> {};", "S<float> s;",
         "has no definition"},
        {"template <class T> struct S { __device__ static int f(); };", "S<int>::f();",
         "member functions are not supported"},
        {"", "*g = clock64();", "kernels have no clock"},
        {"constexpr int f() { for (;;); }", "int a[f()];", "expected an integer constant"},
        {"constexpr int f(int n) { return f(n + 1); }", "int a[f(0)];",
         "expected an integer constant"},
        {"template <int N> __device__ void f() { f<N + 1>(); }", "f<0>();",
         "limit of 4096 instances"},
        {"template <int N> __device__ auto f() { return f<N + 1>(); }", "f<0>();", "limit of 256"},
        {"template <int N> struct S { S<N + 1> s; };", "S<0> s;", "limit of 256"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        front_source source = cuda_source(arena_printf(
            harness_scratch(), "%s\n__global__ void k(int *g) { %s }", cases[i][0], cases[i][1]));
        harness_refuse_sources(&source, 1, cases[i][2]);
    }
}

int test_cuda(void) {
    static const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_kernels_and_their_instances),
        cmocka_unit_test(options_name_instances_and_spare_the_prelude),
        cmocka_unit_test(describes_hidden_parameters),
        cmocka_unit_test(refuses_what_a_kernel_reaches),
    };
    return HARNESS_RUN(tests);
}
