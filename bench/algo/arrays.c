/* Makes the benchmark's inputs on the device, and sums up its outputs there. */
#include "backends/helpers.h"
#include "cases.h"

#include <string.h>

enum {
    LARGE_COUNT = 1 << 22 /* from here on, bytes are as many as fill the words' memory */
};

static const char mix[] = "uint mix32(uint x) {"
                          "    x = (x ^ x >> 16) * 0x7feb352d;"
                          "    x = (x ^ x >> 15) * 0x846ca68b;"
                          "    return x ^ x >> 16;"
                          "}";

static rn_status create(rn_device *device, rn_scalar scalar, size_t count, rn_buffer **buffer) {
    return rn_buffer_create(device, &(rn_buffer_desc){scalar, .extent = {count}}, buffer);
}

static rn_status view(rn_buffer *whole, rn_scalar scalar, size_t count, rn_buffer **buffer) {
    return rn_buffer_view(whole, 0, &(rn_buffer_desc){scalar, .extent = {count}}, buffer);
}

static rn_status fill_inputs(rn_device *device, size_t count, uint32_t seed, const arrays *a) {
    const rn_input positions = RN_LET(rn_input_indices(device, count), "ulong n", count);
    TRY(RN_TRANSFORM(RN_LET(positions, "uint seed", seed), "mix32(i + seed * n)", a->words,
                     .source = mix));
    TRY(RN_TRANSFORM(a->words, "(int)(x % 5) - 2", a->floats));
    TRY(RN_TRANSFORM(a->words, "(x >> 8) * 0x1p-24f", a->reals));
    TRY(RN_SCAN(RN_MAP(a->words, "x >> 29 == 0"), a->keys));
    TRY(RN_TRANSFORM(positions, "i * 2654435761 % n", a->indices)); /* a prime */
    return RN_IOTA(a->offsets, 0, (int)SEGMENT_LENGTH);
}

rn_status arrays_create(rn_device *device, size_t count, uint32_t seed, arrays *a) {
    const size_t byte_count = count < LARGE_COUNT ? count : count * sizeof(uint32_t);
    *a = (arrays){0};
    rn_buffer **words[] = {&a->words, &a->keys, &a->indices, &a->out, &a->second};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        TRY(create(device, RN_U32, count, words[i]));
    TRY(create(device, RN_F32, count, &a->floats));
    TRY(create(device, RN_U32, count / SEGMENT_LENGTH + 1, &a->offsets));
    TRY(create(device, RN_U64, 1, &a->number));
    TRY(create(device, RN_F32, count, &a->reals));
    TRY(view(a->words, RN_U64, count / 2, &a->longs));
    TRY(view(a->out, RN_U64, count / 2, &a->out_longs));
    TRY(view(a->out, RN_U32, least(count, BINS), &a->out_bins));
    TRY(view(a->words, RN_U8, byte_count, &a->bytes));
    TRY(view(a->out, RN_U8, byte_count, &a->out_bytes));
    TRY(view(a->out, RN_F32, count, &a->out_floats));
    return fill_inputs(device, count, seed, a);
}

void arrays_release(arrays *a) {
    rn_buffer *all[] = {a->words,      a->bytes, a->floats, a->keys,      a->indices,
                        a->offsets,    a->out,   a->second, a->number,    a->out_bytes,
                        a->out_floats, a->reals, a->longs,  a->out_longs, a->out_bins};
    for (size_t i = 0; i < sizeof all / sizeof *all; i++)
        rn_buffer_release(all[i]);
}

/* `pointer` is the place of a pointer of any type. */
static rn_status point_at(const rn_buffer *buffer, void *pointer) {
    uint64_t address = 0;
    TRY(rn_buffer_address(buffer, &address));
    memcpy(pointer, &address, sizeof address);
    return RN_OK;
}

rn_status arrays_for_peers(const arrays *a, peer_arrays *for_peers) {
    for_peers->count = rn_buffer_describe(a->words)->element_count;
    for_peers->byte_count = rn_buffer_describe(a->bytes)->element_count;
    TRY(point_at(a->words, &for_peers->words));
    TRY(point_at(a->bytes, &for_peers->bytes));
    TRY(point_at(a->floats, &for_peers->floats));
    TRY(point_at(a->reals, &for_peers->reals));
    TRY(point_at(a->keys, &for_peers->keys));
    TRY(point_at(a->indices, &for_peers->indices));
    TRY(point_at(a->offsets, &for_peers->offsets));
    TRY(point_at(a->out, &for_peers->out));
    TRY(point_at(a->second, &for_peers->second));
    return point_at(a->number, &for_peers->number);
}

rn_status arrays_clear_outputs(const arrays *a) {
    TRY(RN_FILL(a->out, 0));
    TRY(RN_FILL(a->second, 0));
    TRY(RN_FILL(a->number, 0));
    return rn_queue_finish(rn_device_queue(rn_buffer_describe(a->out)->device));
}

rn_status arrays_hash_outputs(const arrays *a, uint64_t *hash) {
    const rn_input both = RN_LET(RN_ZIP(a->out, "y", a->second), "global ulong *number", a->number);
    return RN_REDUCE(RN_MAP(both, "(ulong)mix32(x + 3 * y + 5 * (uint)*number) * (2 * i + 1)"),
                     hash, .source = mix);
}
