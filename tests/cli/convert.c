/* `runnel convert`: its names, its report and what it leaves behind. tests/bc/outside.py checks its
 * DDS files against other programs. */
#include "harness.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* Two rows of two colours that BC1 holds exactly. */
#define RGB_PIXELS VALUES(uint8_t, 255, 0, 0, 0, 0, 255, 0, 0, 255, 255, 0, 0)
#define RGBA_PIXELS VALUES(uint8_t, 255, 0, 0, 255, 0, 0, 255, 255, 0, 0, 255, 255, 255, 0, 0, 255)

static void write_rgb(const char *path) {
    write_npy(path, "'|u1'", "(2, 2, 3)", RGB_PIXELS);
}

static void one_file_goes_round_the_formats(void **state) {
    (void)state;
    write_rgb("a.npy");
    const char *line = expect_success("convert a.npy a.PNG")->out.bytes;
    expect_text(line, ": 2x2x3, ");
    expect_text(line, "Mpixel/s, PSNR inf dB (lossless)");
    line = expect_success("convert a.PNG a.DDS --quality fast --format=BC1")->out.bytes;
    expect_text(line, "-> a.DDS (BC1, 136 bytes)");
    expect_text(line, "PSNR inf dB\n");
    assert_int_equal(rename("a.DDS", "nameless"), 0);
    expect_success("convert nameless b.npy");
    expect_npy("b.npy", "'|u1'", "(2, 2, 4)", RGBA_PIXELS);
    assert_null(strstr(expect_success("convert nameless b.jpg")->out.bytes, "PSNR inf"));
}

static void transparency_chooses_bc3_and_is_never_dropped(void **state) {
    (void)state;
    write_npy("a.npy", "'|u1'", "(1, 1, 4)", VALUES(uint8_t, 255, 255, 0, 100));
    expect_text(expect_success("convert a.npy a.dds --quality fast")->out.bytes,
                "(BC3, 144 bytes)");
    expect_success("convert a.dds b.npy");
    expect_npy("b.npy", "'|u1'", "(1, 1, 4)", VALUES(uint8_t, 255, 255, 0, 100));
    static contents premultiplied;
    premultiplied = *read_file("a.dds");
    premultiplied.bytes[87] = '4'; /* DXT4 */
    write_file("b.dds", premultiplied.bytes, premultiplied.length);
    expect_text(expect_success("convert b.dds c.dds --quality fast")->out.bytes,
                "c.dds (BC3 premultiplied");
    expect_failure("convert a.dds c.jpg", 1, "cannot hold 4 channels");
    expect_text(expect_success("convert a.npy a.dds --quality fast --format bc1")->out.bytes,
                "(alpha 8.13 dB)");
}

static void signed_bytes_stay_signed_until_a_picture(void **state) {
    (void)state;
    write_npy("a.npy", "'|i1'", "(1, 2)", VALUES(int8_t, -100, 90));
    expect_text(expect_success("convert a.npy a.dds --quality fast")->out.bytes, "BC4 signed");
    expect_success("convert a.dds a.png");
    expect_success("convert a.png b.npy");
    expect_npy("b.npy", "'|u1'", "(1, 2)", VALUES(uint8_t, 28, 218));
    expect_success("convert a.png b.dds --format bc4s --quality fast");
    expect_success("convert b.dds b.npy");
    expect_npy("b.npy", "'|i1'", "(1, 2)", VALUES(int8_t, -100, 90));
    expect_failure("convert a.npy c.dds --format bc1", 1, "fit only BC4 and BC5");
}

static void an_index_or_a_level_picks_one_image(void **state) {
    (void)state;
    write_npy("stack.npy", "'|u1'", "(2, 1, 2)", VALUES(uint8_t, 1, 2, 3, 4));
    expect_success("convert stack.npy one.npy --index 1");
    expect_npy("one.npy", "'|u1'", "(1, 2)", VALUES(uint8_t, 3, 4));
    expect_failure("convert stack.npy one.npy --index 2", 1, "past the last of 2");
    expect_failure("convert stack.npy one.npy --level 1", 1, "--level picks from a DDS");

    write_rgb("a.npy");
    expect_text(expect_success("convert a.npy a.dds --mips --dx10 --quality fast")->out.bytes,
                "2 levels");
    expect_text(expect_success("convert a.dds small.npy --level 1")->out.bytes, ": 1x1x4");
    expect_failure("convert a.dds small.npy --level 2", 1, "a.dds: there is no level 2");
    static contents two;
    two = *read_file("a.dds");
    two.bytes[28] = 1;  /* levels */
    two.bytes[140] = 2; /* images */
    memcpy(two.bytes + 156, two.bytes + 148, 8);
    memset(two.bytes + 148, 0, 8);
    write_file("two.dds", two.bytes, two.length);
    expect_failure("convert two.dds b.npy", 1, "holds 2 images; choose one with --index");
    expect_success("convert two.dds b.npy --index 1");
    expect_npy("b.npy", "'|u1'", "(2, 2, 4)", RGBA_PIXELS);
}

static void a_bad_file_costs_only_itself(void **state) {
    (void)state;
    write_rgb("first.npy");
    write_rgb("last.v2.NPY");
    write_file("cut.dds", "DDS |", 5);
    const outcome *result = run_program(
        "runnel",
        "convert cut.dds first.npy absent.png cut.dds.x last.v2.NPY --out-dir new/deep --to png");
    assert_int_equal(result->status, 1);
    expect_text(result->errors.bytes, "3 of 5 files could not be converted");
    expect_text(result->errors.bytes, "cut.dds: the DDS file is cut short");
    expect_text(result->errors.bytes, "absent.png: No such file");
    expect_text(result->out.bytes, "[2/5] ");
    assert_int_equal(count_files("new/deep/*"), 2);
    assert_int_equal(count_files("new/deep/.runnel*"), 0);
    expect_text(
        expect_success("convert new/deep/first.png new/deep/last.v2.png --out-dir back/ --to .npy")
            ->out.bytes,
        "2 files in");
    expect_npy("back/last.v2.npy", "'|u1'", "(2, 2, 3)", RGB_PIXELS);
}

static void inputs_and_old_outputs_come_to_no_harm(void **state) {
    (void)state;
    write_rgb("kept.npy");
    write_file("kept.png", "\x89PNG", 4);
    assert_int_equal(link("kept.npy", "hard.npy") | symlink("kept.npy", "soft.npy"), 0);
    expect_failure("convert kept.npy ./kept.npy", 1, "would replace the input kept.npy");
    expect_failure("convert kept.npy hard.npy", 1, "would replace the input");
    expect_failure("convert kept.npy soft.npy", 1, "would replace the input");
    expect_failure("convert kept.npy --out-dir . --to npy", 1, "would replace the input");
    expect_failure("convert kept.npy kept.png --out-dir both --to dds", 1,
                   "would both be written to both/kept.dds");
    expect_failure("convert kept.png kept.npy", 1, "kept.png: PNG");
    expect_failure("convert kept.npy none.dds --device cpu:7", 3, "cpu");
    expect_success("convert kept.npy copy.npy");
    expect_npy("copy.npy", "'|u1'", "(2, 2, 3)", RGB_PIXELS);
    assert_int_equal(count_files("none.dds") + count_files(".runnel*"), 0);
}

static void bad_usage_is_named(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"convert", "needs an input and an output"},
        {"convert a.png", "takes IN and OUT"},
        {"convert a.png b.png c.png", "takes IN and OUT"},
        {"convert a.png --to dds", "go together"},
        {"convert a.png b.dds --format bc7", "not 'bc7'"},
        {"convert a.png b.dds --quality bes", "not 'bes'"},
        {"convert a.png b.dds --index -1", "takes a whole number"},
        {"convert a.png b.npy --mips", "--mips is only for a DDS output"},
        {"convert a.png b.dds --srgb --format bc5", "--srgb goes with"},
        {"convert a.png b.dds --time", "has no option --time"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        expect_failure(cases[i][0], 2, cases[i][1]);
    expect_failure("convert a.png b.gif", 1, "must end in");
}

int test_convert(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_file_goes_round_the_formats),
        cmocka_unit_test(transparency_chooses_bc3_and_is_never_dropped),
        cmocka_unit_test(signed_bytes_stay_signed_until_a_picture),
        cmocka_unit_test(an_index_or_a_level_picks_one_image),
        cmocka_unit_test(a_bad_file_costs_only_itself),
        cmocka_unit_test(inputs_and_old_outputs_come_to_no_harm),
        cmocka_unit_test(bad_usage_is_named),
    };
    return RUN_IN_SCRATCH_FOLDER(tests);
}
