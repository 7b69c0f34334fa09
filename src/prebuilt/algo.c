/* The common algorithms. */
#include "prebuilt/lists.h"

enum {
    MANY_BINS = 1 << 18, /* more than fit in local memory */
    COUNT = 1 << 16,     /* long enough for every kernel of a call, which exact code needs */
};

static rn_buffer *array_of(listing *list, rn_scalar type) {
    return SAMPLE(list, type, .extent = {COUNT});
}

static void list_commonest(listing *list, rn_scalar type) {
    rn_buffer *from = array_of(list, type), *to = array_of(list, type);
    LIST(list, RN_REDUCE(from, to));
    LIST(list, RN_SCAN(from, to));
    LIST(list, RN_SCAN(from, to, .is_exclusive = true));
    LIST(list, RN_SORT(from, to));
    LIST(list, RN_SORT(to, to));
}

static void list_others(listing *list, rn_scalar type) {
    rn_buffer *from = array_of(list, type), *to = array_of(list, type);
    const rn_input flagged = RN_ZIP(from, "flag", array_of(list, RN_U8));
    uint64_t count = 0;
    LIST(list, RN_FILL(to, 0));
    LIST(list, RN_IOTA(to, 0, 1));
    LIST(list, RN_REDUCE(from, to, .op = RN_LEAST));
    LIST(list, RN_REDUCE(from, to, .op = RN_GREATEST));
    LIST(list, RN_SELECT(flagged, "flag", to));
    LIST(list, RN_SELECT(flagged, "flag", to, .count = RN_OUTPUT(&count)));
    LIST(list, RN_SORT(from, to, .is_descending = true));
    LIST(list, RN_SORT_PAIRS(from, array_of(list, RN_U32), to, array_of(list, RN_U32)));
}

static void list_histograms(listing *list, rn_scalar type, rn_buffer *counts) {
    rn_buffer *from = SAMPLE(list, type, .extent = {1});
    if (type != RN_F32)
        LIST(list, RN_HISTOGRAM(from, counts));
    LIST(list, RN_HISTOGRAM(from, counts, .high = 1));
    LIST(list, RN_HISTOGRAM(from, counts, .high = 0.5));
}

void list_algorithms(listing *list) {
    static const rn_scalar narrow[] = {RN_I32, RN_U32, RN_F32}, wide[] = {RN_I64, RN_U64, RN_F64};
    static const rn_scalar counted[] = {RN_U8, RN_U16, RN_I32, RN_U32, RN_F32};
    for (size_t i = 0; i < COUNT_OF(narrow); i++)
        list_commonest(list, narrow[i]);
    if (!list->is_general)
        return;
    for (size_t i = 0; i < COUNT_OF(narrow); i++) {
        list_others(list, narrow[i]);
        list_commonest(list, wide[i]);
        list_others(list, wide[i]);
    }
    for (size_t i = 0; list->is_first && i < COUNT_OF(counted); i++)
        for (size_t bins = 1; bins <= MANY_BINS; bins *= MANY_BINS) {
            list_histograms(list, counted[i], SAMPLE(list, RN_U32, .extent = {bins}));
            list_histograms(list, counted[i], SAMPLE(list, RN_U64, .extent = {bins}));
        }
}
