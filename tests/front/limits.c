/* The stated limits: source near one is accepted on a small stack, and source past it is refused.
 */
#include "front/bounds.h"
#include "harness.h"

#include <pthread.h>
#include <string.h>

#ifdef RUNNEL_VALIDATE_IR /* sanitisers make frames several times larger */
#define STACK_BYTES (8 << 20)
#else
#define STACK_BYTES (1 << 20)
#endif

/* `before`, then `open` some times, `middle`, `close` as many times, and `after`. */
typedef struct pattern {
    const char *before, *open, *middle, *close, *after;
} pattern;

/* In `open`, '@' is the repetition's number, and '`' the next one's. */
static const char *repeat(pattern shape, uint32_t count) {
    text out = {.memory = harness_scratch()};
    text_add(&out, shape.before);
    for (uint32_t i = 0; i < count; i++) {
        for (const char *c = shape.open; *c; c++) {
            if (*c == '@' || *c == '`')
                text_printf(&out, "%u", i + (*c == '`'));
            else
                text_add_bytes(&out, c, 1);
        }
    }
    text_add(&out, shape.middle);
    for (uint32_t i = 0; i < count; i++)
        text_add(&out, shape.close);
    text_add(&out, shape.after);
    return text_string(&out);
}

static void *try_source(void *source) {
    return harness_try(source, 1);
}

static void accept_on_small_stack(const char *code) {
    front_source source = harness_source(code);
    pthread_attr_t attributes;
    pthread_t thread;
    void *unit = NULL;
    assert_int_equal(pthread_attr_init(&attributes), 0);
    assert_int_equal(pthread_attr_setstacksize(&attributes, STACK_BYTES), 0);
    assert_int_equal(pthread_create(&thread, &attributes, try_source, &source), 0);
    assert_int_equal(pthread_join(thread, &unit), 0);
    pthread_attr_destroy(&attributes);
    if (!unit)
        harness_accept(code); /* again, because the message belonged to that thread */
}

static void check_limit(pattern shape, uint32_t accepted, uint32_t refused, const char *message) {
    accept_on_small_stack(repeat(shape, accepted));
    harness_refuse(repeat(shape, refused), message);
}

#define KERNEL                                                                                     \
    "typedef struct { int i; } s; s f(s x) { return x; }\n"                                        \
    "kernel void k(global int *g, int i, int4 v, s x) { "

static void limits_nesting(void **state) {
    (void)state;
    static const pattern shapes[] = {
        {KERNEL "*g = ", "(", "i", ")", "; }"},
        {KERNEL "*g = ", "~", "i", "", "; }"},
        {KERNEL "*g = ", "(long)", "i", "", "; }"},
        {KERNEL "*g = ", "g[", "i", "]", "; }"},
        {KERNEL "*g = ", "min(i, ", "i", ")", "; }"},
        {KERNEL "x = ", "f(", "x", ")", "; }"},
        {KERNEL "*g = ", "g[@] ? 1 : ", "i", "", "; }"},
        {KERNEL "*g = ", "(g[@] && ", "i", ")", "; }"},
        {KERNEL, "g[@] = ", "i", "", "; }"},
        {KERNEL, "{", "", "}", "}"},
        {KERNEL, "while (g[@]) ", "continue;", "", "}"},
        {KERNEL, "switch (i) case 1: ", ";", "", "}"},
        {KERNEL, "if (i == @) *g = 1; else ", ";", "", "}"},
        {KERNEL "int ", "*", "p", "", "; }"},
        {KERNEL "int a", "[1]", "", "", "; }"},
        {KERNEL "int a = ", "{", "1", "}", "; }"},
        {KERNEL, "struct { ", "int i;", "} m;", "}"},
        {"#define f(x) x\n", "f(", "", ")", ""},
        {"#if ", "(", "1", ")", "\n#endif"},
    };
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        check_limit(shapes[i], MAX_NESTING - 6, 2 * MAX_NESTING, "deeper than the limit of 256");
}

static void limits_chains(void **state) {
    (void)state;
    static const pattern shapes[] = {
        {KERNEL "*g = i", " + g[@]", "", "", "; }"}, {KERNEL "*g = i", ", i", "", "", "; }"},
        {KERNEL "v = v", ".wzyx", "", "", "; }"},    {KERNEL "x = (x", ", x", "", "", "); }"},
        {"constant int c = 1", " - 1", "", "", ";"},
    };
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        check_limit(shapes[i], MAX_EXPRESSION_HEIGHT - 8, 20 * MAX_EXPRESSION_HEIGHT,
                    "the limit of 1024 operations");
    const char *inner = repeat((pattern){"", " + i", "; 1; })", "", ""}, 600);
    check_limit((pattern){KERNEL "*g = ", "({ ", "i", inner, "; }"}, 1, 2, "1024 operations");
}

/* The deepest parser, with the deepest constant expression to lower at its bottom. */
static void limits_together_fit_the_stack(void **state) {
    (void)state;
    const char *chain = repeat((pattern){"sizeof(int[1", " * 1", "", "", "])"}, 800);
    accept_on_small_stack(
        repeat((pattern){KERNEL, "1 || 1 && 1 | 1 ^ 1 & 1 == 1 < 1 << 1 + 1 * sizeof(int[", chain,
                         "])", "; }"},
               MAX_NESTING / 2 - 4));
    accept_on_small_stack(repeat(
        (pattern){KERNEL, "sizeof(struct { char m[", chain, "]; })", "; }"}, MAX_NESTING / 4 - 2));
    accept_on_small_stack(
        repeat((pattern){KERNEL, "({ ", chain, "; })", "; }"}, MAX_NESTING / 3 - 4));
}

static void limits_counts(void **state) {
    (void)state;
    const char *helpers = repeat((pattern){"void f0() {}", "void f`() { f@(); }", "", "", ""}, 99);
    check_limit((pattern){helpers, "kernel void k@() { f@(); }", "", "", ""}, MAX_CALL_DEPTH,
                MAX_CALL_DEPTH + 1, "calls nest deeper than the limit of 64");
    check_limit((pattern){KERNEL "switch (i) {", "case @: *g = 1; break;", "", "", "} }"},
                MAX_CASES, MAX_CASES + 1, "limit of 4096 cases");
    check_limit((pattern){"struct s {", "int m@;", "", "", "};"}, MAX_MEMBERS, MAX_MEMBERS + 1,
                "limit of 1024 members");
    check_limit((pattern){"void f(int p", ", int p@", "", "", ");"}, MAX_PARAMETERS - 1,
                MAX_PARAMETERS, "limit of 1024 parameters");
    check_limit((pattern){"kernel void k(float4 p", ", float4 p@", "", "", ") {}"}, 767, 768,
                "with 'p767' the arguments of 'k' take 12304 bytes, past the limit of 12288");
}

static void limits_sizes(void **state) {
    (void)state;
    harness_accept("kernel void k() { char a[16 << 20]; }");
    harness_refuse("kernel void k() { char a[(16 << 20) + 1]; }",
                   "larger than the limit of 16 MiB");
    harness_refuse("constant int a[] = {[1 << 23] = 1};", "larger than the limit of 16 MiB");
    harness_refuse("typedef long t[1L << 61];", "larger than the limit of 1024 MiB");
    harness_refuse("typedef int t[1 << 16][1 << 16];", "larger than the limit of 1024 MiB");
    check_limit((pattern){"", "constant char a@[16 << 20] = {1};", "", "", ""}, 1, 5,
                "the constant data is larger than the limit of 64 MiB");

    front_source source = harness_source("");
    source.file.length = (MAX_SOURCE_MIB << 20) + 1;
    source.file.bytes = ARENA_ARRAY(harness_scratch(), char, source.file.length);
    harness_refuse_sources(&source, 1, "the source is larger than the limit of 16 MiB");
}

static void refuse_self_including(const char *code, const char *message) {
    front_source source = harness_source(code);
    source.headers = &source.file;
    source.header_count = 1;
    harness_refuse_sources(&source, 1, message);
}

static void limits_preprocessing(void **state) {
    (void)state;
    static const char expansion[] = "macros expand to more than the limit";
    harness_refuse(repeat((pattern){"#define m0\n", "#define m` m@ m@\n", "m60", "", ""}, 60),
                   expansion);
    harness_refuse(
        repeat((pattern){"#define j(x) x##x\n#define d(x) j(x)\n", "d(", "a", ")", ""}, 60),
        expansion);
    refuse_self_including("#include \"k.cl\"", "includes nest deeper than the limit of 64");
    const char *fan = repeat((pattern){"", "#include \"k.cl\"\n", "", "", ""}, 30);
    refuse_self_including(
        arena_printf(harness_scratch(),
                     "#if !defined A\n#define A\n%s#elif !defined B\n#define B\n%s"
                     "#undef B\n#elif !defined C\n#define C\n%s#undef C\n#endif",
                     fan, fan, fan),
        "the limit of 10000 includes");
}

int test_limits(void) {
    static const struct CMUnitTest tests[] = {
        cmocka_unit_test(limits_nesting),
        cmocka_unit_test(limits_chains),
        cmocka_unit_test(limits_together_fit_the_stack),
        cmocka_unit_test(limits_counts),
        cmocka_unit_test(limits_sizes),
        cmocka_unit_test(limits_preprocessing),
    };
    return HARNESS_RUN(tests);
}
