/* The host's formatting of printf records. */
#include "front/printf.h"
#include "harness.h"

#include <stdlib.h>
#include <string.h>

typedef struct records {
    printf_header header;
    uint64_t words[16];
} records;

static void check_output(const front_unit *unit, const records *buffer, const char *expected) {
    char *output = NULL;
    size_t length = 0;
    ASSERT_OK(printf_render(unit, buffer, sizeof *buffer, &output, &length));
    assert_string_equal(output, expected);
    assert_int_equal(length, strlen(expected));
    free(output);
}

static const front_unit *with_call(const char *arguments) {
    return harness_accept(
        arena_printf(harness_scratch(), "kernel void k() { printf(%s); }", arguments));
}

static void formats_each_conversion(void **state) {
    (void)state;
    static const struct {
        const char *arguments;
        uint32_t word_count;
        uint64_t words[5];
        const char *output;
    } cases[] = {
        {"\"100%% plain\\n\"", 1, {1}, "100% plain\n"},
        {"\"%d %u %lx %hhd\", 0, 0, 0L, 0",
         5,
         {1, UINT64_MAX, UINT64_MAX, UINT64_MAX, 0x180},
         "-1 4294967295 ffffffffffffffff -128"},
        {"\"[%-4d|%+05d|%#o|%c]\", 0, 0, 0, 0", 5, {1, 7, 7, 8, 'x'}, "[7   |+0007|010|x]"},
        {"\"%.2f %g %lf\", 0.0f, 0.0, 0.0f",
         4,
         {1, 0x3fc00000, 0x4004000000000000, 0xff800000},
         "1.50 2.5 -inf"},
        {"\"%#v2hhx %.1v2hlf\", (uchar2)(0), (float2)(0)",
         5,
         {1, 1, 0xfa, 0, 0x3f800000},
         "0x1,0xfa 0.0,1.0"},
        {"\"%5.2s|%s\", \"abc\", \"%d\"", 3, {3, 0, 1}, "   ab|%d"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        records buffer = {.header = {cases[i].word_count * 8, sizeof buffer.words}};
        memcpy(buffer.words, cases[i].words, sizeof cases[i].words);
        check_output(with_call(cases[i].arguments), &buffer, cases[i].output);
    }
}

static void stops_at_the_end_or_at_damage(void **state) {
    (void)state;
    const front_unit *unit = with_call("\"%d;\", 0");
    check_output(unit, &(records){{0, 128}, {1, 5}}, "");
    check_output(unit, &(records){{32, 128}, {1, 5, 1, 6, 1, 7}}, "5;6;");
    check_output(unit, &(records){{48, 32}, {1, 5, 1, 6, 1, 7}}, "5;6;");
    check_output(unit, &(records){{48, 128}, {1, 5, 0, 6, 1, 7}}, "5;");
    check_output(unit, &(records){{UINT32_MAX, UINT32_MAX}, {1, 5, 99, 6}}, "5;");
}

int test_printf(void) {
    static const struct CMUnitTest tests[] = {
        cmocka_unit_test(formats_each_conversion),
        cmocka_unit_test(stops_at_the_end_or_at_damage),
    };
    return HARNESS_RUN(tests);
}
