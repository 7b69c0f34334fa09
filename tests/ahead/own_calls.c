/* Makes each call of own.h once, on two elements. */
#include "own.h"

static rn_status make_calls(rn_device *device, rn_buffer *const ints[3], rn_buffer *cells) {
    uint64_t bits = 0;
    const rn_status statuses[] = {own_carry(cells, cells),
                                  own_select(ints[0], 0, ints[1]),
                                  own_sort(ints[0]),
                                  own_move(ints[0], ints[1], ints[2]),
                                  own_sum_segments(ints[0], ints[1], ints[2]),
                                  own_find(ints[0], ints[1], ints[2]),
                                  own_index_bits(device, 2, &bits)};
    for (size_t i = 0; i < sizeof statuses / sizeof *statuses; i++)
        if (statuses[i] != RN_OK)
            return statuses[i];
    return RN_OK;
}

rn_status runnel_calls(rn_device *device) {
    rn_buffer *ints[3] = {0}, *cells = NULL;
    rn_status status =
        rn_buffer_create(device, &(rn_buffer_desc){.element_bytes = 4, .extent = {2}}, &cells);
    for (size_t i = 0; i < 3 && status == RN_OK; i++)
        status = rn_buffer_create(device, &(rn_buffer_desc){RN_I32, .extent = {2}}, &ints[i]);
    if (status == RN_OK)
        status = make_calls(device, ints, cells);
    for (size_t i = 0; i < 3; i++)
        rn_buffer_release(ints[i]);
    rn_buffer_release(cells);
    return status;
}
