/* The run-length codecs. */
#include "prebuilt/lists.h"

enum {
    COUNT = 128,   /* elements; masks of this width take another path than narrower ones */
    ODD_BYTES = 3, /* of runs: stands for every size that has no general code of its own */
};

static void list_runs(listing *list, uint32_t element_bytes, rn_scalar count_type, bool has_ends) {
    const rn_runs_desc desc = {
        .elements = SAMPLE(list, .element_bytes = element_bytes, .extent = {COUNT}),
        .values = SAMPLE(list, .element_bytes = element_bytes, .extent = {1}),
        .counts = SAMPLE(list, count_type, .extent = {1}),
        .has_ends = has_ends};
    if (rn_scalar_bytes(count_type) > 1)
        LIST(list, rn_runs_encode(&desc, NULL));
    LIST(list, rn_runs_decode(&desc, NULL));
}

static void list_masks(listing *list, size_t width, rn_mask_form form) {
    const rn_masks_desc desc = {.masks = SAMPLE(list, .extent = {width, 1}),
                                .form = form,
                                .runs = SAMPLE(list, .extent = {SAMPLE_BYTES}),
                                .offsets = SAMPLE(list, RN_U64, .extent = {2})};
    LIST(list, rn_masks_encode(&desc, NULL));
    LIST(list, rn_masks_decode(&desc));
}

static void list_packets(listing *list, uint32_t element_bytes, rn_packet_format format) {
    const rn_packets_desc desc = {
        .elements = SAMPLE(list, .element_bytes = element_bytes, .extent = {COUNT}),
        .format = format,
        .element_bytes = element_bytes,
        .packets = SAMPLE(list, .extent = {SAMPLE_BYTES}),
        .offsets = SAMPLE(list, RN_U64, .extent = {2})};
    LIST(list, rn_packets_encode(&desc, NULL));
    LIST(list, rn_packets_index(&desc, NULL));
    LIST(list, rn_packets_decode(&desc));
}

static void list_rnl(listing *list, size_t pixel_bytes) {
    const rn_rnl_desc desc = {.pixels = SAMPLE(list, RN_U8, .extent = {pixel_bytes, COUNT, 1}),
                              .file = SAMPLE(list, .extent = {SAMPLE_BYTES})};
    LIST(list, rn_rnl_encode(&desc, NULL));
    LIST(list, rn_rnl_decode(&desc));
}

static void list_general(listing *list) {
    for (int has_ends = 0; has_ends < 2; has_ends++) {
        for (uint32_t bytes = 1; bytes <= sizeof(uint64_t); bytes *= 2)
            list_runs(list, bytes, RN_U32, has_ends);
        for (int type = RN_I8; list->is_first && type <= RN_U64; type++)
            list_runs(list, ODD_BYTES, (rn_scalar)type, has_ends);
    }
    for (uint32_t bytes = 1; bytes <= 4; bytes++) {
        list_packets(list, bytes, RN_PACKETS_PACKBITS);
        list_packets(list, bytes, RN_PACKETS_TGA);
        list_rnl(list, bytes); /* 2 stands for the other sizes */
    }
    for (size_t width = 1; width <= COUNT; width *= COUNT) {
        list_masks(list, width, RN_MASK_STRING);
        list_masks(list, width, RN_MASK_LIST);
    }
}

void list_run_lengths(listing *list) {
    if (list->is_general) {
        list_general(list);
        return;
    }
    list_masks(list, COUNT, RN_MASK_STRING);
    list_packets(list, 1, RN_PACKETS_PACKBITS);
    for (uint32_t bytes = 3; bytes <= 4; bytes++) {
        list_packets(list, bytes, RN_PACKETS_TGA);
        list_rnl(list, bytes);
    }
}
