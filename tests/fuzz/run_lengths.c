/* Fuzzes the run-length decoders, whose parsers are kernels, on RUNNEL_DEVICE. The first bytes
 * choose a decoder and its sizes, and the rest is its data and tables. Every buffer ends at an
 * unmapped page or at guard bytes. The kernels of each schedule must accept the same inputs, with
 * the same output. */
#include "support/guarded.h"

#include <stdio.h>
#include <stdlib.h>
#include <xxhash.h>

enum {
    CHOICE_BYTES = 4,
    MAX_BUFFERS = 5,
    MAX_BYTES = 1 << 17,
    MAX_ROWS = 4,
    SCHEDULES = 3,
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

typedef struct trial {
    rn_device *device;
    const uint8_t *choices, *rest;
    size_t rest_bytes, buffer_count;
    guarded guards[MAX_BUFFERS];
    rn_buffer *views[MAX_BUFFERS];
} trial;

static const unsigned char zeros[MAX_BYTES];

static rn_buffer *add_buffer(trial *t, rn_buffer_desc shape, size_t size_bytes, const void *data) {
    const bool has_holes = guarded_can_place(t->device, GUARDED_BEFORE_HOLE);
    const guarded_desc desc = {data, 1, size_bytes,
                               has_holes ? GUARDED_BEFORE_HOLE : GUARDED_ALIGNED, 0};
    const size_t index = t->buffer_count++;
    t->guards[index] = guarded_create(t->device, &desc);
    if (rn_buffer_view(t->guards[index].view, 0, &shape, &t->views[index]))
        abort();
    return t->views[index];
}

static rn_buffer *output(trial *t, size_t count) {
    return add_buffer(t, (rn_buffer_desc){RN_U8, .extent = {count}}, count, zeros);
}

/* Up to `most` elements from the input. */
static rn_buffer *take(trial *t, rn_scalar scalar, size_t most) {
    const size_t held = t->rest_bytes / rn_scalar_bytes(scalar), count = held < most ? held : most;
    const size_t size_bytes = count * rn_scalar_bytes(scalar);
    rn_buffer *taken =
        add_buffer(t, (rn_buffer_desc){scalar, .extent = {count}}, size_bytes, t->rest);
    t->rest += size_bytes;
    t->rest_bytes -= size_bytes;
    return taken;
}

/* Entries are signed 16-bit numbers, so that many are near the data. */
static rn_buffer *take_table(trial *t, size_t count) {
    int64_t entries[MAX_ROWS + 1] = {0};
    for (size_t i = 0; i < count && t->rest_bytes >= 2; i++, t->rest += 2, t->rest_bytes -= 2)
        entries[i] = (int16_t)(t->rest[0] | t->rest[1] << 8) >> t->choices[3] % 12;
    return add_buffer(t, (rn_buffer_desc){RN_U64, .extent = {count}}, 8 * count, entries);
}

static rn_status decode_runs(trial *t) {
    static const rn_scalar types[] = {RN_U8, RN_I16, RN_U32, RN_I64};
    rn_runs_desc desc = {output(t, 300U * t->choices[1]), .has_ends = t->choices[2] & 4};
    desc.counts = take(t, types[t->choices[2] % 4], SIZE_MAX);
    const size_t count = rn_buffer_describe(desc.counts)->element_count;
    desc.values = add_buffer(t, (rn_buffer_desc){RN_U8, .extent = {count}}, count, t->choices);
    return rn_runs_decode(&desc, NULL);
}

static rn_status decode_masks(trial *t) {
    const size_t width = 1 + t->choices[1] % 8U, height = 1 + t->choices[2] % 70U;
    const size_t count = 1 + t->choices[1] / 8U % 2;
    rn_masks_desc desc = {.form = t->choices[1] & 16 ? RN_MASK_LIST : RN_MASK_STRING};
    desc.masks = add_buffer(t, (rn_buffer_desc){RN_U8, .extent = {width, height, count}},
                            width * height * count, zeros);
    desc.offsets = take_table(t, count + 1);
    desc.runs = take(t, desc.form == RN_MASK_LIST ? RN_U32 : RN_U8, SIZE_MAX);
    return rn_masks_decode(&desc);
}

static rn_status decode_packets(trial *t) {
    const unsigned flags = t->choices[1], rows = 1 + flags % MAX_ROWS, table = flags >> 2 & 3;
    rn_packets_desc desc = {.format = flags & 16 ? RN_PACKETS_TGA : RN_PACKETS_PACKBITS,
                            .element_bytes = flags & 16 ? 3 : 1,
                            .row_elements = (1 + t->choices[2]) * (flags & 32 ? 40U : 1U)};
    desc.elements = output(t, rows * desc.row_elements * desc.element_bytes);
    desc.offsets = table ? take_table(t, rows + 1) : NULL;
    desc.sizes = table == 2 ? take_table(t, rows) : NULL;
    desc.skips = table == 3 ? take(t, RN_U8, rows) : NULL;
    desc.packets = take(t, RN_U8, SIZE_MAX);
    return flags & 64 ? rn_packets_index(&desc, NULL) : rn_packets_decode(&desc);
}

/* A device takes its schedule at its first use. */
static rn_device *device_for(size_t schedule) {
    static const char *const names[SCHEDULES] = {"chunks", "tiles", "gathers"};
    static rn_device *devices[SCHEDULES];
    if (!devices[schedule]) {
        if (setenv("RUNNEL_SCHEDULE", names[schedule], 1) ||
            rn_device_open(NULL, &devices[schedule]))
            abort();
        rn_algo_trim(devices[schedule]);
    }
    return devices[schedule];
}

/* Gives a hash of every buffer, or zero if the input is refused. */
static uint64_t run_trial(trial t) {
    static rn_status (*const decoders[])(trial *) = {decode_runs, decode_masks, decode_packets};
    static unsigned char contents[MAX_BYTES];
    const rn_status status = decoders[t.choices[0] % 3](&t);
    if (status != RN_OK && status != RN_ERROR_DATA && status != RN_ERROR_ARGUMENT) {
        fprintf(stderr, "%s\n", rn_error_message());
        abort();
    }
    uint64_t hash = 0;
    for (size_t i = 0; i < t.buffer_count; i++) {
        if (!guarded_read(&t.guards[i], contents))
            abort();
        hash = XXH3_64bits_withSeed(contents, t.guards[i].size_bytes, hash);
        rn_buffer_release(t.views[i]);
        guarded_release(&t.guards[i]);
    }
    return status == RN_OK ? hash : 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint64_t outcomes[SCHEDULES];
    for (size_t i = 0; i < SCHEDULES && size >= CHOICE_BYTES && size <= MAX_BYTES; i++) {
        outcomes[i] = run_trial(
            (trial){device_for(i), data, data + CHOICE_BYTES, .rest_bytes = size - CHOICE_BYTES});
        if (outcomes[i] != outcomes[0])
            abort();
    }
    return 0;
}
