/* What is refused, in source and at a launch, and the words for it. */
#include "streams/fixture.h"
#include "streams/sample.h"

static rn_arg words(const char *shape) {
    return sample_of(RN_U32, 1, shape)->arg;
}

#define ASSERT_REFUSED(phrase, name, ...)                                                          \
    fixture_expect_failure(RN_RUN(fixture_kernel(name), __VA_ARGS__), RN_ERROR_ARGUMENT, phrase)

static bool can_scatter(void) {
    return rn_device_describe(fixture_device)->features & RN_FEATURE_COMPUTE;
}

static void test_shapes_that_do_not_fit(void **state) {
    (void)state;
    ASSERT_REFUSED("stream b has shape 4x6, but r has shape 4x9; on each axis", "blend", words("9"),
                   words("4x6"), words("4x9"));
    ASSERT_REFUSED("stream a has shape 12, but r has shape 8", "blend", words("12"), words("8"),
                   words("20[2:10]"));
    ASSERT_REFUSED("output high has shape 2x4, but output low has shape 8", "split", words("4"),
                   words("2x4"), words("8"));
    ASSERT_REFUSED("a has shape 0 and so no elements, but r has shape 3", "blend", words("0"),
                   words("3"), words("3"));
    ASSERT_REFUSED("a has shape 0x5 and so no elements", "stencil", words("0x5"), words("3"));
    ASSERT_REFUSED("a takes 2 indices, but has shape 2x3x4", "stencil", words("2x3x4"), words("3"));
    ASSERT_REFUSED("a has shape 4x10, but its sub-stream takes 3 from 2 along y", "stencil",
                   words("4x10[2:5,0:10]"), words("3"));
    if (can_scatter())
        ASSERT_REFUSED("r takes 1 index, but has shape 2x2 and gaps", "spread",
                       words("4x4[0:2,0:2]"));
}

static void test_results_that_do_not_fit(void **state) {
    (void)state;
    ASSERT_REFUSED("stream a has shape 6x10, but the result r has shape 4x1", "add", words("6x10"),
                   words("4x1"));
    ASSERT_REFUSED("has shape 5, but the result r has shape 10", "add", words("5"), words("10"));
    ASSERT_REFUSED("has shape 5, but the result r has shape 0", "add", words("5"), words("0"));
    ASSERT_REFUSED("a has shape 0 and so no elements", "add", words("0"), words("1"));
}

static void test_overlaps(void **state) {
    (void)state;
    const rn_arg all = words("8x8"), other = words("4x4"), bytes = sample_of(RN_U8, 1, "9")->arg;
    const rn_substream corner = {.extent = {4, 4}}, middle = {{3, 3}, {4, 4}},
                       one = {.extent = {1, 1}};
    const rn_arg first = rn_arg_substream(all.as.buffer, &corner);
    LAUNCH("brighten", bytes, 1, bytes); /* after which plain launches take a short cut */
    rn_buffer *halves[2] = {NULL, NULL};
    for (size_t i = 0; i < 2; i++)
        ASSERT_OK(rn_buffer_slice(bytes.as.buffer, i, 8, &halves[i]));
    ASSERT_REFUSED("output result overlaps image", "brighten", halves[0], 1, halves[1]);
    rn_buffer_release(halves[0]);
    rn_buffer_release(halves[1]);
    ASSERT_REFUSED("output r overlaps a", "stencil", all, all);
    ASSERT_REFUSED("output r overlaps b", "blend", other, first,
                   rn_arg_substream(all.as.buffer, &middle));
    ASSERT_REFUSED("output r overlaps a", "blend", first, other, all);
    ASSERT_REFUSED("output high overlaps low", "split", other, first, first);
    ASSERT_REFUSED("output r overlaps a", "add", all, rn_arg_substream(all.as.buffer, &one));
    const rn_arg pairs = sample_of(RN_U32, 2, "8")->arg;
    if (can_scatter())
        ASSERT_REFUSED("output r overlaps a", "permute", sample_of(RN_I32, 2, "8")->arg, pairs,
                       pairs, sample_of(RN_U8, 1, "8")->arg);
}

static void test_sources(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"kernel void k(int a[], out int r<>) { a[0] = 1; }", "cannot assign to 'a'"},
        {"kernel void k(int a[][], out int r<>) { r = a[0]; }", "'a' takes 2 indices"},
        {"kernel void k(int a[][][], out int r<>) { r = a[(int2)0]; }", "'a' takes 3 indices"},
        {"kernel void k(int a[], out int r<>) { r = *a; }", "'a' takes an index"},
        {"kernel void k(int a[], out int r<>) { r = (&a[0])[99]; }", "cannot use global"},
        {"kernel void k(int a[][][][][], out int r<>) {}", "at most 4 axes"},
        {"kernel void k(out int r<>) { r = get_global_id(0); }", "instance() in place of"},
        {"kernel void k(out int r<>) { int x; r = indexof(x).x; }", "indexof takes the name of"},
        {"kernel void k(int a[]) {}", "needs an output"},
        {"struct s { int *p; }; kernel void k(struct s a<>, out int r<>) {}", "without pointers"},
        {"struct s { int n, a[]; }; kernel void k(out struct s r[]) {}", "or empty arrays"},
        {"int f(void) { return instance().x; } kernel void k(global int *p) { *p = f(); }",
         "'instance' has no meaning in 'k', which is not a stream kernel"},
        {"reduce void k(int a<>, reduce int r<>) { r = instance().x; }",
         "which is a reduce kernel"},
        {"reduce void k(int a<>, reduce long r<>) { r += a; }", "'r' must have the type of 'a'"},
        {"reduce void k(int a<>, int b<>, reduce int r<>) {}", "has one input stream"},
        {"reduce void k(int a<>) {}", "needs an input and a result"},
        {"kernel void f(out int r<>) {} kernel void k(out int r<>) { f(r + 1); }",
         "argument 1 of 'f' is an output"},
        {"kernel void f(int a[], out int r<>) {} kernel void k(int a[][], out int r<>) { f(a, r); "
         "}",
         "must be a gather of 'int' with rank 1"},
        {"kernel void f(out int r<>) {} kernel void k(out int r<>) { f(r, 1); }",
         "'f' takes 1 argument, not 2"},
        {"kernel void k(out int r<>) { k(r); }", "recursion"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        rn_program *program = NULL;
        fixture_expect_failure(rn_program_from_text(NULL, cases[i][0], &program), RN_ERROR_SOURCE,
                               cases[i][1]);
    }
}

int run_refusal_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_shapes_that_do_not_fit),
        cmocka_unit_test(test_results_that_do_not_fit),
        cmocka_unit_test(test_overlaps),
        cmocka_unit_test(test_sources),
    };
    return RUN_GROUP("stream refusals", tests);
}
