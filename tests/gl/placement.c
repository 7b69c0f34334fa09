/* Fragment mode must write its outputs' bytes and no others, wherever they lie, and every command
 * must see the latest bytes, whether a buffer or a texture has them. A copy on the host follows
 * each step. */
#include "gl/fixture.h"
#include "support/seeded.h"

#include <stdlib.h>
#include <string.h>

typedef struct mirrored {
    rn_buffer *buffer;
    unsigned char *bytes;
    size_t size_bytes;
} mirrored;

/* Part of an array of rank 3 that starts some way into an allocation. */
typedef struct part {
    size_t skipped_bytes, whole[3];
    rn_substream box;
} part;

static mirrored mirrored_create(size_t size_bytes) {
    unsigned char *bytes = test_zeroed(size_bytes, 1);
    seeded_fill(&(seeded){size_bytes}, bytes, size_bytes);
    return (mirrored){fixture_buffer(size_bytes, bytes), bytes, size_bytes};
}

static void mirrored_check_and_release(mirrored *self) {
    fixture_expect_bytes(self->buffer, self->bytes);
    rn_buffer_release(self->buffer);
    free(self->bytes);
}

static part row_of(size_t skipped_bytes, size_t count) {
    return (part){skipped_bytes, {count, 1, 1}, {.extent = {count, 1, 1}}};
}

static size_t end_of(const part *at, size_t element_bytes) {
    return at->skipped_bytes + at->whole[0] * at->whole[1] * at->whole[2] * element_bytes;
}

static size_t offset_in(const part *at, size_t element, size_t element_bytes) {
    size_t index = 0;
    for (size_t axis = 0, pitch = 1; axis < 3; pitch *= at->whole[axis++]) {
        index += (at->box.first[axis] + element % at->box.extent[axis]) * pitch;
        element /= at->box.extent[axis];
    }
    return at->skipped_bytes + index * element_bytes;
}

static rn_buffer *view_of(const mirrored *memory, const part *at, uint32_t element_bytes) {
    const rn_buffer_desc desc = {.element_bytes = element_bytes,
                                 .extent = {at->whole[0], at->whole[1], at->whole[2]}};
    rn_buffer *view = NULL;
    ASSERT_OK(rn_buffer_view(memory->buffer, at->skipped_bytes, &desc, &view));
    return view;
}

static void scramble(const char *name, rn_mode mode, const mirrored *from, part from_at,
                     mirrored *to, part to_at) {
    rn_kernel *kernel = fixture_mode_kernel(name);
    const uint32_t size_bytes = rn_kernel_param(kernel, 1)->element_bytes;
    rn_buffer *input = view_of(from, &from_at, size_bytes),
              *output = view_of(to, &to_at, size_bytes);
    ASSERT_OK(RN_LAUNCH(kernel, &(rn_launch_desc){.mode = mode}, 1,
                        rn_arg_substream(input, &from_at.box),
                        rn_arg_substream(output, &to_at.box)));
    rn_buffer_release(input);
    rn_buffer_release(output);
    const size_t *extent = to_at.box.extent;
    for (size_t i = 0; i < extent[0] * extent[1] * extent[2]; i++) {
        const unsigned char *read = from->bytes + offset_in(&from_at, i, size_bytes);
        unsigned char *written = to->bytes + offset_in(&to_at, i, size_bytes);
        for (uint32_t k = 0; k < size_bytes; k++)
            written[k] = (unsigned char)(3 * read[k] + k + 1);
    }
}

/* From another allocation, and then in place. */
static void scramble_part(const char *name, part at, size_t spare_bytes) {
    const size_t element_bytes = rn_kernel_param(fixture_mode_kernel(name), 1)->element_bytes;
    mirrored from = mirrored_create(end_of(&at, element_bytes) + 1);
    mirrored to = mirrored_create(end_of(&at, element_bytes) + spare_bytes);
    scramble(name, RN_MODE_FRAGMENT, &from, at, &to, at);
    scramble(name, RN_MODE_FRAGMENT, &to, at, &to, at);
    mirrored_check_and_release(&from);
    mirrored_check_and_release(&to);
}

static void rows_land_anywhere(void **state) {
    (void)state;
    static const char *const names[] = {"scramble1",  "scramble3", "scramble4",
                                        "scramble20", "looped1",   "looped16"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        scramble_part(names[i], row_of(0, 1), 0);
        scramble_part(names[i], row_of(0, 70001), 0);
        scramble_part(names[i], row_of(0, 70001), 40);
        scramble_part(names[i], row_of(20000, 70000), 40);
    }
    for (size_t skipped_bytes = 1; skipped_bytes <= 8; skipped_bytes *= 2) {
        scramble_part("scramble4", row_of(skipped_bytes, 2), 9);
        scramble_part("scramble4", row_of(16380 + skipped_bytes, 40004), 9);
    }
}

static void boxes_keep_their_surroundings(void **state) {
    (void)state;
    scramble_part("scramble3", (part){5, {201, 150, 1}, {{7, 3}, {190, 140, 1}}}, 3);
    scramble_part("scramble4", (part){0, {64, 300, 1}, {{16, 1}, {32, 290, 1}}}, 0);
    scramble_part("scramble4", (part){0, {64, 300, 1}, {{63, 0}, {1, 300, 1}}}, 0);
    scramble_part("looped16", (part){0, {20, 30, 10}, {{1, 2, 3}, {4, 25, 6}}}, 0);
}

/* Neither fits the device's planes at once. */
static void long_launches_go_in_bands(void **state) {
    (void)state;
    scramble_part("looped1", row_of(3, 2200000), 5);
    scramble_part("looped1", (part){0, {1500, 1500, 1}, {{1, 1}, {1497, 1497, 1}}}, 0);
}

static void take_random_step(seeded *random, mirrored *memory, bool has_compute) {
    const uint32_t half = (uint32_t)memory->size_bytes / 2;
    const uint32_t grain = seeded_chance(random, 70) ? 16 : 4;
    const size_t size =
        grain * (1 + seeded_below(random, half / grain / (seeded_chance(random, 50) ? 1 : 50)));
    size_t from = grain * seeded_below(random, (uint32_t)(half - size) / grain + 1);
    size_t to = half + grain * seeded_below(random, (uint32_t)(half - size) / grain + 1);
    if (seeded_chance(random, 50)) {
        from += half;
        to -= half;
    }
    unsigned char *bytes = test_zeroed(size, 1);
    const uint32_t step = seeded_below(random, has_compute ? 8 : 6);
    rn_buffer *view = NULL;
    switch (step) {
    case 0:
        seeded_fill(random, memory->bytes + to, size);
        ASSERT_OK(rn_buffer_write(NULL, memory->buffer, to, size, memory->bytes + to));
        break;
    case 1:
        ASSERT_OK(rn_buffer_read(NULL, memory->buffer, from + 1, size - 1, bytes));
        assert_memory_equal(bytes, memory->bytes + from + 1, size - 1);
        break;
    case 2:
        ASSERT_OK(rn_buffer_copy(NULL, memory->buffer, to, memory->buffer, from, size));
        memcpy(memory->bytes + to, memory->bytes + from, size);
        break;
    case 3:
        ASSERT_OK(rn_buffer_fill(NULL, memory->buffer, to, size, "a", 1));
        memset(memory->bytes + to, 'a', size);
        break;
    case 7:
        ASSERT_OK(rn_buffer_slice(memory->buffer, to, size, &view));
        ASSERT_OK(RN_LAUNCH(fixture_mode_kernel("add_bytes"), RN_GLOBAL(size), view, 5));
        for (size_t i = 0; i < size; i++)
            memory->bytes[to + i] += 5;
        break;
    default:
        scramble("scramble4", step == 6 ? RN_MODE_COMPUTE : RN_MODE_FRAGMENT, memory,
                 row_of(from, size / 4), memory, row_of(to, size / 4));
        break;
    }
    rn_buffer_release(view);
    free(bytes);
}

static void any_order_of_commands_sees_the_latest_bytes(void **state) {
    (void)state;
    seeded random = {5};
    for (int round = 0; round < 20; round++) {
        mirrored memory = mirrored_create(160000 + (size_t)round % 2);
        for (int step = 0; step < 40; step++)
            take_random_step(&random, &memory, fixture_has(RN_FEATURE_COMPUTE));
        mirrored_check_and_release(&memory);
    }
}

static void the_host_writes_to_a_texture_in_use(void **state) {
    (void)state;
    mirrored memory = mirrored_create(40001);
    scramble("scramble1", RN_MODE_FRAGMENT, &memory, row_of(0, 40001), &memory, row_of(0, 40001));
    seeded_fill(&(seeded){1}, memory.bytes + 32, memory.size_bytes - 32);
    ASSERT_OK(rn_buffer_write(NULL, memory.buffer, 32, memory.size_bytes - 32, memory.bytes + 32));
    scramble("scramble1", RN_MODE_FRAGMENT, &memory, row_of(0, 40001), &memory, row_of(0, 40001));
    mirrored_check_and_release(&memory);
}

int run_placement_tests(void) {
    const struct CMUnitTest placement[] = {
        cmocka_unit_test(rows_land_anywhere),
        cmocka_unit_test(boxes_keep_their_surroundings),
        cmocka_unit_test(long_launches_go_in_bands),
        cmocka_unit_test(any_order_of_commands_sees_the_latest_bytes),
        cmocka_unit_test(the_host_writes_to_a_texture_in_use),
    };
    return cmocka_run_group_tests(placement, NULL, NULL);
}
