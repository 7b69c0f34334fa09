/* Output files appear whole and together, or not at all. */
#include "harness.h"

#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define SPLIT "run kernels.cl split pixel=a.npy "

static int write_files(void **state) {
    (void)state;
    write_npy("a.npy", "'|u1'", "(1, 1, 4)", VALUES(uint8_t, 1, 2, 3, 4));
    write_file("old.npy", "precious", 8);
    return 0;
}

static void expect_nothing_changed(void) {
    assert_string_equal(read_file("old.npy")->bytes, "precious");
    assert_int_equal(count_files(".runnel-*"), 0);
}

static void one_bad_output_spares_the_others(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {SPLIT "--out red=old.npy --out alpha=absent/b.npy", "absent/b.npy: No such file"},
        {SPLIT "--out red=old.npy --out alpha=./old.npy", "two outputs name this file"},
        {SPLIT "--out red=old.npy --out alpha=b.txt", "must end in .npy"},
        {SPLIT "--out red=old.npy --out alpha=b.png:1", "an image is ROWSxCOLUMNS"},
        {SPLIT "--out red=old.npy --out alpha=b.npy --out pixel=b.jpg", "cannot hold 4 channels"},
        {SPLIT "--out red=old.npy --out alpha=b.npy --global 1", "takes no --global"},
        {"run kernels.cl split --out pixel=b.png:5 --out red=b.npy:5 --out alpha=old.npy:5",
         "an image is ROWSxCOLUMNS, but this output is 5"},
        {SPLIT "--out red=old.npy", "alpha: needs an input"},
        {"run kernels.cl number_items --out places=b.png:2x2", "PNG cannot hold int values"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        expect_failure(cases[i][0], 1, cases[i][1]);
        expect_nothing_changed();
        assert_int_equal(count_files("b.*"), 0);
    }
}

static void a_failed_write_keeps_the_old_file(void **state) {
    (void)state;
    expect_success("run kernels.cl number_items --out places=big.npy:300x300");
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){200000, usual.rlim_max}), 0);
    const outcome *result =
        run_program("runnel", "run kernels.cl number_items --out places=old.npy:300x300");
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
    assert_int_equal(result->status, 1);
    expect_text(result->errors.bytes, "old.npy: File too large");
    expect_nothing_changed();
}

static void a_replaced_file_keeps_its_mode_and_its_links(void **state) {
    (void)state;
    assert_int_equal(chmod("old.npy", S_IRUSR | S_IWUSR | S_IRGRP), 0);
    assert_int_equal(symlink("old.npy", "link.npy"), 0);
    expect_success(SPLIT "--out red=link.npy --out alpha=12:30.npy");
    expect_npy("old.npy", "'|u1'", "(1, 1)", VALUES(uint8_t, 1));
    expect_npy("12:30.npy", "'|u1'", "(1, 1)", VALUES(uint8_t, 4));
    struct stat status;
    assert_int_equal(stat("old.npy", &status), 0);
    assert_int_equal(status.st_mode & ACCESSPERMS, S_IRUSR | S_IWUSR | S_IRGRP);
}

int test_outputs(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(one_bad_output_spares_the_others, write_files),
        cmocka_unit_test_setup(a_failed_write_keeps_the_old_file, write_files),
        cmocka_unit_test_setup(a_replaced_file_keeps_its_mode_and_its_links, write_files),
    };
    return RUN_IN_SCRATCH_FOLDER(tests);
}
