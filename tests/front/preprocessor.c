/* The tokens that the preprocessor gives. */
#include "harness.h"

typedef struct expansion {
    const char *source, *tokens;
} expansion;

static void check_all(const expansion *cases, size_t count) {
    for (size_t i = 0; i < count; i++) {
        front_source source = harness_source(cases[i].source);
        assert_string_equal(harness_preprocess(&source), cases[i].tokens);
    }
}

static void cuts_tokens(void **state) {
    (void)state;
    static const expansion cases[] = {
        {"a+++b<<=c->d...e", "a ++ + b <<= c -> d ... e"},
        {"1.e+3f .5 0x1p-2 1+2", "1.e+3f .5 0x1p-2 1 + 2"},
        {"a/**/b // c\nd /* \n */ e", "a b d e"},
        {"\"//\\\"\" '\\'' x", "\"//\\\"\" '\\'' x"},
        {"ab\\\ncd +\\\r\n= /\\\n* x *\\ \n/ 1 // \\\n2", "abcd += 1"},
        {"\xef\xbb\xbf#define A 1\r\nA /* \xc3\xa9\xff */\r#define B 2\rB", "1 2"},
        {"", ""},
    };
    check_all(cases, COUNT_OF(cases));
}

static void rescans_without_recursing(void **state) {
    (void)state;
    static const expansion cases[] = {
        {"#define a a b\n#define b a b\na", "a a b"},
        {"#define f(x) x + f(x)\nf(f(1))", "1 + f ( 1 ) + f ( 1 + f ( 1 ) )"},
        {"#define f(x) [x]\n#define g f\ng(1) g + f\n(2)", "[ 1 ] f + [ 2 ]"},
        {"#define f(x) x\nf(f)(1)", "f ( 1 )"},
        {"#define open f(\n#define f(x) <x>\nopen 1)", "< 1 >"},
        {"#define p(x) x q\n#define q(x) x p\np(1)(2)(3)", "1 2 3 q"},
        {"#define E\n#define f(x) x\n#define g(x) x\n#define later f E (1)\nlater g(later)",
         "f ( 1 ) 1"},
        {"#define f (x)\nf", "( x )"},
        {"#define f() 1\n#define g(x) (x)\nf() g() g((a, b))", "1 ( ) ( ( a , b ) )"},
        {"#define f(x) x\nf(\n#ifdef f\n1\n#else\n2\n#endif\n)", "1"},
        {"#define int long\n#undef M_PI\nint M_PI", "long M_PI"},
    };
    check_all(cases, COUNT_OF(cases));
}

static void pastes_and_stringifies(void **state) {
    (void)state;
    static const expansion cases[] = {
        {"#define N 4\n#define j(a, b) a##b\n#define k(a, b) j(a, b)\nj(v, N) k(v, N)", "vN v4"},
        {"#define j(a, b, c) a##b##c\nj(1,,3) j(,,x) j(,,) j(<,<,=) j(a b, c d, e)",
         "13 x <<= a bc de"},
        {"#define ab 7\n#define j a ## b\nj", "7"},
        {"#define s(x) #x\ns(  a  +\n b ) s() s(\"\\n\" '\"')",
         "\"a + b\" \"\" \"\\\"\\\\n\\\" '\\\"'\""},
        {"#define s(x) #x\n#define t(x) s(x)\n#define N 1\nt(a N+N) s(N)", "\"a 1+1\" \"N\""},
        {"#define v(a, ...) a(__VA_ARGS__) #__VA_ARGS__\nv(f, 1, 2) v(g)",
         "f ( 1 , 2 ) \"1, 2\" g ( ) \"\""},
        {"#define v(a, rest...) f(a, ##rest)\nv(1) v(1, 2)", "f ( 1 ) f ( 1 , 2 )"},
    };
    check_all(cases, COUNT_OF(cases));
}

static void evaluates_conditions(void **state) {
    (void)state;
    static const char *const truths[] = {
        "1 + 2 * 3 == 7 && 7 - 2 - 1 == 4",
        "-1 < 0 && !(-1 < 0u) && (0 ? 1u : -1) > 0",
        "-7 / 2 == -3 && -7 % 2 == -1 && -8 >> 1 == -4",
        "1 << 40 > 0xffffffff && 010 == 8 && 'a' == 97",
        "(-0x7fffffffffffffff - 1) / -1",
        "1 || 1 / 0",
        "0 ? 1 % 0 : 1",
        "defined NULL && defined(cl_khr_fp64) && !defined unknown && !unknown",
        "__OPENCL_C_VERSION__ == CL_VERSION_1_2 && INT_MIN < 0 && true",
    };
    for (size_t i = 0; i < COUNT_OF(truths); i++) {
        const char *code =
            arena_printf(harness_scratch(), "#if %s\n1\n#else\n0\n#endif", truths[i]);
        check_all(&(expansion){code, "1"}, 1);
    }
    static const expansion cases[] = {
        {"#if 0\n#if 1/0\n#bad\n#else\na\n#endif\nit's @\n#elif 1\nb\n#elif 1/0\nc\n#endif", "b"},
        {"#define HAS defined(HAS)\n#if HAS\nyes\n#endif", "yes"},
        {"#\n /**/ # ifndef X\nx\n#endif", "x"},
    };
    check_all(cases, COUNT_OF(cases));
}

static void knows_its_place(void **state) {
    (void)state;
    static const expansion cases[] = {
        {"#define L __LINE__\nL\\\n\nL __FILE__", "2 4 \"k.cl\""},
        {"#define f(a, b) b a\nf(__LINE__,\n__LINE__)", "3 2"},
        {"\n#line 40 \"a\\\\b\"\n__LINE__\n__FILE__ __LINE__\n# 7\n__LINE__", "40 \"a\\\\b\" 41 7"},
        {"__COUNTER__ __COUNTER__", "0 1"},
        {"#pragma unknown @\n_Pragma(\"other\") a", "a"},
    };
    check_all(cases, COUNT_OF(cases));
}

static void takes_options(void **state) {
    (void)state;
    front_source source = harness_source("A B C(2) D __FAST_RELAXED_MATH__ __OPENCL_C_VERSION__");
    source.defines = (const char *[]){"A", "B=(x==1)", "C(n)=n*n", "D="};
    source.define_count = 4;
    source.fast_math = true;
    source.language_version = 110;
    assert_string_equal(harness_preprocess(&source), "1 ( x == 1 ) 2 * 2 1 110");
}

static void warns_only_on_request(void **state) {
    (void)state;
    front_source source = harness_source("#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"
                                         "#pragma OPENCL EXTENSION made_up : enable\n");
    harness_build(&source, 1);
    source.warnings_are_errors = true;
    harness_refuse_sources(&source, 1, "k.cl:2:26: error: unknown extension 'made_up'");
}

int test_preprocessor(void) {
    static const struct CMUnitTest tests[] = {
        cmocka_unit_test(cuts_tokens),
        cmocka_unit_test(rescans_without_recursing),
        cmocka_unit_test(pastes_and_stringifies),
        cmocka_unit_test(evaluates_conditions),
        cmocka_unit_test(knows_its_place),
        cmocka_unit_test(takes_options),
        cmocka_unit_test(warns_only_on_request),
    };
    return HARNESS_RUN(tests);
}
