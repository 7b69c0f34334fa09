/* The tests that need host code of their own. */
#include "conformance/host.h"

#include "support/files.h"
#include "support/seeded.h"

#include <runnel/runnel.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static rn_program *load(rn_device *device) {
    const source_file *file = test_files;
    while (strcmp(file->name, "host.cl") != 0)
        file++;
    rn_program *program = NULL;
    ASSERT_OK(rn_program_from_text(device, file->bytes, &program));
    return program;
}

static rn_kernel *find(rn_program *program, const char *name) {
    rn_kernel *kernel = NULL;
    ASSERT_OK(rn_program_find_kernel(program, name, &kernel));
    return kernel;
}

static rn_buffer *create(rn_device *device, size_t size_bytes, const void *data) {
    rn_buffer *buffer = NULL;
    rn_buffer_desc desc = {.extent = {size_bytes}, .data = data};
    ASSERT_OK(rn_buffer_create(device, &desc, &buffer));
    return buffer;
}

static void collect(void *stream, const char *text, size_t text_bytes) {
    assert_int_equal(fwrite(text, 1, text_bytes, stream), text_bytes);
}

/* Gives the position after the line. */
static const char *find_line(const char *from, const char *line) {
    const char *found = strstr(from, line);
    if (!found)
        test_fail("the output lacks \"%s\" in:\n%s", line, from);
    return found + strlen(line);
}

/* Items may print in any order, but each one's lines keep theirs. */
void host_printf(void **state) {
    const int count = 71;
    char *output = NULL;
    size_t output_bytes = 0, expected_bytes = 0;
    FILE *stream = open_memstream(&output, &output_bytes);
    rn_program *program = load(*state);
    rn_launch_desc desc = {{(size_t)count}, .print = collect, .print_context = stream};
    ASSERT_OK(RN_LAUNCH(find(program, "print"), &desc, count));
    assert_int_equal(fclose(stream), 0);

    for (int i = 0; i < count; i++) {
        const char *rest = output;
        for (int k = 0; k < i % 3; k++) {
            char line[100];
            snprintf(line, sizeof line, "item %d round %d of -1099511627776: %5.2f text %c %#x%%\n",
                     i, k, i * 0.25, 'a' + k, (unsigned)i);
            rest = find_line(rest, line);
            expected_bytes += strlen(line);
        }
    }
    const char *vectors = "1,-2,3,70 0.500000,8.000000 ff,1\n";
    find_line(output, vectors);
    assert_int_equal(output_bytes, expected_bytes + strlen(vectors));
    free(output);
    rn_program_release(program);
}

static uint32_t read_number(rn_buffer *buffer, size_t offset_bytes, size_t size_bytes) {
    uint32_t number = 0;
    ASSERT_OK(rn_buffer_read(NULL, buffer, offset_bytes, size_bytes, &number));
    return number;
}

/* Touches only a few pages. */
void host_buffer_past_4_gib(void **state) {
    rn_device *device = *state;
    const size_t boundary = 1ULL << 32, size_bytes = boundary + (1 << 20), count = 67;
    if (rn_device_describe(device)->max_buffer_bytes < size_bytes)
        test_skip("the device has no room for a buffer of more than 4 GiB");
    rn_program *program = load(device);
    rn_buffer *large = create(device, size_bytes, NULL), *found = create(device, count * 4, NULL);

    const size_t step = (size_bytes - 1) / (count - 1), first = boundary / 4 - 30;
    for (uint32_t k = 0; k < 7; k++)
        ASSERT_OK(rn_buffer_write(NULL, large, (first + 1000 + k) * 4, 4, &(uint32_t){k << 8}));
    ASSERT_OK(RN_LAUNCH(find(program, "far_apart"), RN_GLOBAL(count), large, found, step, first));
    for (size_t i = 0; i < count; i++) {
        assert_int_equal(read_number(large, i * step, 1), i + 1);
        assert_int_equal(read_number(large, (first + i) * 4, 4), first + i);
        assert_int_equal(read_number(found, i * 4, 4), (i * i % 7 << 8) + i + 1);
    }

    rn_launch_desc across = {{count}, .global_offset = {boundary - 30}};
    ASSERT_OK(RN_LAUNCH(find(program, "at_global_id"), &across, large));
    for (size_t at = boundary - 30; at < boundary - 30 + count; at++)
        assert_int_equal(read_number(large, at, 1), at % 251);
    assert_int_equal(read_number(large, 4, 4), 0);

    rn_buffer_release(large);
    rn_buffer_release(found);
    rn_program_release(program);
}

/* Whether products are fused is the device's choice, but one choice for every way of launching. */
void host_variants_agree(void **state) {
    enum {
        COUNT = 1031
    };
    float inputs[COUNT], whole[COUNT], pieces[COUNT];
    seeded random = {1};
    for (size_t i = 0; i < COUNT; i++)
        inputs[i] = (float)seeded_between(&random, -3, 3);
    rn_program *program = load(*state);
    rn_kernel *kernel = find(program, "polynomial");
    rn_buffer *in = create(*state, sizeof inputs, inputs);
    rn_buffer *out = create(*state, sizeof whole, NULL);
    ASSERT_OK(RN_LAUNCH(kernel, RN_GLOBAL(COUNT), out, in));
    ASSERT_OK(rn_buffer_read(NULL, out, 0, sizeof whole, whole));

    ASSERT_OK(rn_buffer_fill(NULL, out, 0, sizeof whole, "", 1));
    for (size_t first = 0, size = 1; first < COUNT; first += size, size++) {
        rn_launch_desc piece = {{size < COUNT - first ? size : COUNT - first},
                                .global_offset = {first}};
        ASSERT_OK(RN_LAUNCH(kernel, &piece, out, in));
    }
    ASSERT_OK(rn_buffer_read(NULL, out, 0, sizeof pieces, pieces));
    assert_memory_equal(whole, pieces, sizeof whole);

    rn_buffer_release(in);
    rn_buffer_release(out);
    rn_program_release(program);
}
