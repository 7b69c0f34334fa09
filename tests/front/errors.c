/* What is refused, and what the message says. */
#include "harness.h"

typedef struct refusal {
    const char *source, *message;
} refusal;

static void refuse_all(const refusal *cases, size_t count) {
    for (size_t i = 0; i < count; i++)
        harness_refuse(cases[i].source, cases[i].message);
}

static void messages_point_at_the_cause(void **state) {
    (void)state;
    static const refusal cases[] = {
        {"kernel void k(global int *o) {\n\to[0] = missing;\n}",
         "k.cl:2:9: error: 'missing' is not declared\n\to[0] = missing;\n\t       ^"},
        {"\xef\xbb\xbf/* \xc3\xa9 */ oops x;", "k.cl:1:9: error: unknown type 'oops'"},
        {"void f() {\r\n  int a = 1 + \\\r\n  b;\r\n}",
         "k.cl:3:3: error: 'b' is not declared\n  b;\n  ^"},
        {"#define TWICE(x) (x + y)\nconstant int a = TWICE(1);", "k.cl:2:18: error: 'y' is not"},
        {"#define TWICE(x) (x + x)\nconstant int a = TWICE(\n z);", "k.cl:3:2: error: 'z' is not"},
        {"void f(int a) {\n  a = 1\n  a++;\n}", "k.cl:2:7: error: expected ';' after '1'"},
        {"#line 100 \"made.cl\"\n\nx", "made.cl:101:1: error:"},
        {"typedef float2 point; void f(point p) { p.z; }", "'point' has no components '.z'"},
    };
    refuse_all(cases, COUNT_OF(cases));
}

static void refuses_bad_preprocessing(void **state) {
    (void)state;
    static const refusal cases[] = {
        {"#error needs  a \"size\"", "k.cl:1:2: error: #error needs a \"size\""},
        {"int /* open", "k.cl:1:5: error: this comment is never closed"},
        {"\"open\n\"", "this quote is never closed"},
        {"int \xc3\xa9;", "unexpected character (byte 0xc3)"},
        {"#import x", "unknown directive '#import'"},
        {"#if 1", "this condition has no #endif"},
        {"#if 1\n#else\n#elif 1\n#endif", "#elif after #else"},
        {"#endif", "#endif without #if"},
        {"#if 1 / 0\n#endif", "division by zero"},
        {"#if 1.0\n#endif", "only integers"},
        {"#if (1\n#endif", "the condition is incomplete"},
        {"#define 1", "a macro needs a name"},
        {"#define f(a, a)", "two parameters named 'a'"},
        {"#define f(a,) a", "parameters must be names"},
        {"#define f(a) #b", "'#' must be followed"},
        {"#define f(a) a ##", "'##' needs a token on each side"},
        {"#define f(a) a##+\nf(x)", "'##' makes 'x+', which is not one token"},
        {"#define f(a)\nf(1, 2)", "macro 'f' takes 1 argument, not 2"},
        {"#define f(a)\nf(1", "the arguments of macro 'f' are never closed"},
    };
    refuse_all(cases, COUNT_OF(cases));
}

static void refuses_bad_declarations(void **state) {
    (void)state;
    static const refusal cases[] = {
        {"kernel void() {}", "expected a name"},
        {"void f() {", "expected '}' at the end of the source"},
        {"struct s { int x; }\nvoid f();", "is a ';' missing?"},
        {"long double x;", "these words do not make a type"},
        {"int x = 1;", "'x' outlives a kernel, so it must be 'constant'"},
        {"constant int x;", "needs an initialiser"},
        {"constant int x = get_work_dim();", "must be a constant"},
        {"constant char *constant names[] = {\"a\" + 3};", "must be a constant"},
        {"constant int a[1] = {1, 2};", "too many initialisers for 'int[1]'"},
        {"constant int a[1] = {[1] = 2};", "this index is outside 'int[1]'"},
        {"constant char a[1] = \"ab\";", "the string does not fit"},
        {"struct s { int a : 3; };", "bit-fields are not supported"},
        {"struct s { struct s inner; };", "a member cannot have type 'struct s'"},
        {"struct s { int a; union { int a; }; };", "two members named 'a'"},
        {"struct s; union s *f();", "already the tag of 'struct s'"},
        {"void (*f)(void);", "function pointers are not supported"},
        {"void f(int a, ...);", "variable number of arguments"},
        {"void f(int); void f(float);", "'f' was declared with other types"},
        {"void f() {} void f() {}", "'f' is already defined"},
        {"void f(int a) { int a; }", "'a' is already declared"},
        {"void f(int n) { int a[n]; }", "expected an integer constant"},
        {"void f() { local int x; }", "only a kernel can declare 'local'"},
        {"void f(global int x);", "a parameter is private"},
        {"typedef int __attribute__((aligned(3))) t;", "power of two"},
        {"kernel int k() {}", "a kernel must return void"},
        {"kernel void k(int *p) {}", "'p' must point at global, constant or local memory"},
        {"kernel void k(bool b) {}", "cannot have type 'bool'"},
        {"void f(); kernel void k() { f(); }", "k.cl:1:29: error: 'f' is declared but never"},
        {"void g(); void f() { g(); } void g() { f(); } kernel void k() { f(); }",
         "'f' calls itself"},
    };
    refuse_all(cases, COUNT_OF(cases));
}

static void refuses_bad_statements(void **state) {
    (void)state;
    static const refusal cases[] = {
        {"again: goto again;", "goto is not supported"},
        {"break;", "'break' is not in a loop or switch"},
        {"switch (i) { default: continue; }", "'continue' is not in a loop"},
        {"switch (i) { case 1: case 2 - 1:; }", "already has this label"},
        {"switch (i) { if (i) { case 1:; } }", "must stand directly"},
        {"switch (v.x) {}", "expected an integer, not 'float'"},
        {"return 1;", "'k' does not return a value"},
        {"if (v) {}", "use any() or all()"},
        {"local int x = 0;", "cannot have an initialiser"},
        {"i = 09;", "'09' is not a valid number"},
        {"i = 18446744073709551616;", "does not fit in 64 bits"},
        {"v + v.xyz;", "'+' does not apply to 'float4' and 'float3'"},
        {"(int4)(1) * 0.5f;", "'*' does not apply to 'int4' and 'float'"},
        {"v %= v;", "'%=' does not apply"},
        {"(int4)v;", "use a convert_ function"},
        {"v = (float4)(1, 2);", "'float4' has 4 components, but 2 are given"},
        {"v.xx = 1;", "repeats a component"},
        {"&v.x;", "component has no address"},
        {"i + 1 = 2;", "cannot be assigned"},
        {"*c = 1;", "read-only data"},
        {"int *p = g;", "cannot convert 'global int*' to 'int*': the address spaces differ"},
        {"(local int *)g;", "the address spaces differ"},
        {"g = i;", "cannot convert 'int' to 'global int*'"},
        {"nothing(1);", "unknown function 'nothing'"},
        {"min(1);", "'min' takes 2 arguments, not 1"},
        {"clz(v.x);", "'clz' does not take (float)"},
        {"min(v, v.xy);", "'min' does not take (float4, float2)"},
        {"add_sat((uchar)i, i);", "'add_sat' does not take (uchar, int)"},
        {"cross(v.xy, v.xy);", "'cross' does not take"},
        {"as_int(v);", "'as_int' does not take (float4)"},
        {"convert_int2(v);", "'convert_int2' does not take (float4)"},
        {"convert_float_sat(i);", "unknown function"},
        {"vstore2((int2)(0), 0, c);", "cannot write to read-only data"},
        {"atomic_inc(&i);", "only on global and local memory"},
        {"write_imagef(image, (int2)(0), v);", "only a write_only or read_write image"},
        {"printf(\"%d %d\", i);", "needs more arguments"},
        {"printf(\"%n\", g);", "malformed conversion at '%n'"},
        {"printf(\"%f\", v);", "'float4' does not fit the format's %f"},
        {"printf(\"%s\", c);", "must be a string literal"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        harness_refuse(arena_printf(harness_scratch(),
                                    "kernel void k(int i, float4 v, global int *g,"
                                    " constant int *c, image2d_t image) { %s }",
                                    cases[i].source),
                       cases[i].message);
}

static void keeps_stream_kernels_to_their_arguments(void **state) {
    (void)state;
    static const refusal cases[] = {
        {"kernel void k(int a<>) {}", "needs an output"},
        {"kernel void k(global int *p, out int r<>) {}", "cannot take a pointer"},
        {"kernel void k(write_only image2d_t t, out int r<>) {}", "only to its output streams"},
        {"kernel void k(out int r<>) { local int x; }", "cannot use global or local memory"},
        {"kernel void k(long a<>, out int r<>) { r = *(global int *)a; }", "cannot use global"},
        {"void f() { barrier(0); }\nkernel void k(out int r<>) { f(); }",
         "k.cl:1:12: error: the stream kernel 'k' cannot use"},
        {"void f(int a<>) {}", "only a kernel's parameter can be a stream"},
        {"kernel void k(out int r) {}", "'out' is for a kernel's streams"},
    };
    refuse_all(cases, COUNT_OF(cases));
}

int test_errors(void) {
    static const struct CMUnitTest tests[] = {
        cmocka_unit_test(messages_point_at_the_cause),
        cmocka_unit_test(refuses_bad_preprocessing),
        cmocka_unit_test(refuses_bad_declarations),
        cmocka_unit_test(refuses_bad_statements),
        cmocka_unit_test(keeps_stream_kernels_to_their_arguments),
    };
    return HARNESS_RUN(tests);
}
