/* .npy files as arguments: their variants, their damage, and the rules for types and shapes. */
#include "harness.h"

#include <unistd.h>

#define COPY "run kernels.cl copy_shorts a=a.npy --out result=r.npy"

static void every_spelling_of_an_array_reads_alike(void **state) {
    (void)state;
    static const struct {
        int version;
        uint16_t data[6];
        const char *header;
    } cases[] = {
        {1, {1, 2, 3, 4, 5, 6}, "{'descr': '<u2', 'fortran_order': False, 'shape': (2, 3), }\n"},
        {2, {1, 2, 3, 4, 5, 6}, "{'descr':'=u2','fortran_order':False,'shape':(2L,3L,)}"},
        {3, {1, 2, 3, 4, 5, 6}, "{\"shape\": (2, 3), \"fortran_order\": False, \"descr\": \"u2\"}"},
        {1, {1, 4, 2, 5, 3, 6}, "{'descr': '<u2', 'fortran_order': True, 'shape': (2, 3)}"},
        {1,
         {0x100, 0x200, 0x300, 0x400, 0x500, 0x600},
         "{'descr': '>u2', 'fortran_order': False, 'shape': (2, 3)}"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        write_npy_with_header("a.npy", cases[i].version, cases[i].header, cases[i].data,
                              sizeof cases[i].data);
        expect_success(COPY);
        expect_npy("r.npy", "'<u2'", "(2, 3)", VALUES(uint16_t, 1, 2, 3, 4, 5, 6));
        assert_int_equal(unlink("r.npy"), 0);
    }
}

static void empty_arrays_and_single_values_keep_their_shape(void **state) {
    (void)state;
    write_npy("a.npy", "'<u2'", "(3, 0)", "", 0);
    expect_success(COPY);
    expect_npy("r.npy", "'<u2'", "(3, 0)", "", 0);
    write_npy("a.npy", "'<u2'", "()", VALUES(uint16_t, 9));
    expect_success(COPY);
    expect_npy("r.npy", "'<u2'", "()", VALUES(uint16_t, 9));
}

static void a_wrong_array_is_refused(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"'<i2'", "(2,)", "holds short values"},
        {"'<c8'", "(2,)", "'<c8'"},
        {"'|O'", "(2,)", "'|O'"},
        {"'<u2'", "(3,)", "less data"},
        {"'<u2'", "(1,)", "more data"},
        {"'<u2'", "(-2,)", "header is damaged"},
        {"'<u2'", "(2", "header is damaged"},
        {"7", "(2,)", "header is damaged"},
        {"'<u2'", "(4294967296, 4294967296)", "too large"},
        {"'<u2'", "(1, 1, 1, 1, 2)", "a stream may have 4 axes"},
        {"'<u2'", "(1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,2)", "at most 16 axes"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        write_npy("a.npy", cases[i][0], cases[i][1], VALUES(uint16_t, 1, 2));
        expect_failure(COPY, 1, cases[i][2]);
    }
    assert_int_equal(truncate("a.npy", 20), 0);
    expect_failure(COPY, 1, "a.npy: the .npy header is damaged");
    write_file("a.npy", "1,2\n", 4);
    expect_failure(COPY, 1, "a.npy: not a .npy, PNG");
    write_file("a.npy", "", 0);
    expect_failure(COPY, 1, "a.npy: the file is empty");
    assert_int_equal(unlink("a.npy"), 0);
    expect_failure(COPY, 1, "a.npy: No such file");
}

static void components_are_the_last_axis(void **state) {
    (void)state;
    const char *line = "run kernels.cl swap_red_and_blue pixel=a.npy --out result=r.npy";
    write_npy("a.npy", "'|u1'", "(2, 3)", VALUES(uint8_t, 1, 2, 3, 4, 5, 6));
    expect_success(line);
    expect_npy("r.npy", "'|u1'", "(2, 3)", VALUES(uint8_t, 3, 2, 1, 6, 5, 4));
    write_npy("a.npy", "'|u1'", "(3, 2)", VALUES(uint8_t, 1, 2, 3, 4, 5, 6));
    expect_failure(line, 1, "needs 3 components as the last axis, but a.npy is 3x2");
}

static void structs_are_raw_bytes(void **state) {
    (void)state;
    typedef struct record {
        int32_t id;
        float weight;
    } record;
    const char *line = "run kernels.cl add_record records=a.npy more=m.npy --out sums=r.npy";
    write_npy("a.npy", "[('shape', '<i4'), ('weight', '<f4')]", "(2,)",
              VALUES(record, {1, 0.5F}, {2, 1.5F}));
    write_npy("m.npy", "'|u1'", "(8,)", VALUES(record, {10, 2}));
    expect_success(line);
    expect_npy("r.npy", "'|u1'", "(2, 8)", VALUES(record, {11, 2.5F}, {12, 3.5F}));
    write_npy("m.npy", "'<i4'", "(3,)", VALUES(int32_t, 1, 2, 3));
    expect_failure(line, 1, "12 bytes, which is no multiple of the 8");
    write_npy("m.npy", "'<i4'", "(4,)", VALUES(int32_t, 1, 2, 3, 4));
    expect_failure(line, 1, "more: takes one");
}

static void an_input_can_be_saved_again(void **state) {
    (void)state;
    write_npy("x.npy", "'<f4'", "(3,)", VALUES(float, 1, 2, 3));
    expect_success("run kernels.cl accumulate x=x.npy y=x.npy --out y=x.npy");
    expect_npy("x.npy", "'<f4'", "(3,)", VALUES(float, 2, 4, 6));
    expect_failure("run kernels.cl accumulate x=x.npy y=x.npy --out y=x.npy:4", 1, "input is 3");
}

static void a_reduction_gives_one_element_unless_it_has_a_shape(void **state) {
    (void)state;
    write_npy("a.npy", "'<i4'", "(2, 2, 2)", VALUES(int32_t, 1, 10, 2, 20, 3, 30, 4, 40));
    expect_success("run kernels.cl sum_pairs a=a.npy --out total=t.npy");
    expect_npy("t.npy", "'<i4'", "(1, 2)", VALUES(int32_t, 10, 100));
    expect_success("run kernels.cl sum_pairs a=a.npy --out total=t.npy:2x1 --time");
    expect_npy("t.npy", "'<i4'", "(2, 1, 2)", VALUES(int32_t, 3, 30, 7, 70));
    expect_failure("run kernels.cl sum_pairs a=a.npy --out total=t.npy:3", 1,
                   "has shape 2x2, but the result total has shape 3");
}

static void a_scatter_keeps_the_rest_of_its_input(void **state) {
    (void)state;
    write_npy("at.npy", "'<i4'", "(3,)", VALUES(int32_t, 2, -1, 0));
    write_npy("a.npy", "'<u2'", "(2, 2)", VALUES(uint16_t, 10, 20, 30, 40));
    expect_success(
        "run kernels.cl place_shorts at=at.npy table=a.npy places=a.npy --out places=r.npy --time");
    expect_npy("r.npy", "'<u2'", "(2, 2)", VALUES(uint16_t, 40, 20, 40, 40));
}

static void parts_are_sub_streams(void **state) {
    (void)state;
    write_npy("a.npy", "'<u2'", "(2, 3)", VALUES(uint16_t, 1, 2, 3, 4, 5, 6));
    expect_success(COPY " --part a=0:2,1:3");
    expect_npy("r.npy", "'<u2'", "(2, 2)", VALUES(uint16_t, 2, 3, 5, 6));
    expect_success(COPY " --part a=1:2,0:1 --part result=0:1,1:3");
    expect_npy("r.npy", "'<u2'", "(2, 3)", VALUES(uint16_t, 0, 4, 4, 0, 0, 0));
    expect_failure(COPY " --part a=0:2", 1, "a range for each axis of 2x3");
    expect_failure(COPY " --part a=0:2,2:4", 1, "takes 2 from 2 along x");
    expect_failure(COPY " --part a=0,2:1,3", 2, "FIRST:END");
    expect_failure(COPY " --part a=1:1,0:3", 2, "FIRST:END");
}

int test_arrays(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_spelling_of_an_array_reads_alike),
        cmocka_unit_test(empty_arrays_and_single_values_keep_their_shape),
        cmocka_unit_test(a_wrong_array_is_refused),
        cmocka_unit_test(components_are_the_last_axis),
        cmocka_unit_test(structs_are_raw_bytes),
        cmocka_unit_test(an_input_can_be_saved_again),
        cmocka_unit_test(a_reduction_gives_one_element_unless_it_has_a_shape),
        cmocka_unit_test(a_scatter_keeps_the_rest_of_its_input),
        cmocka_unit_test(parts_are_sub_streams),
    };
    return RUN_IN_SCRATCH_FOLDER(tests);
}
