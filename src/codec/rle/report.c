/* Puts what kernels report into words. */
#include "codec/rle/call.h"

#include <inttypes.h>

_Static_assert(sizeof(rle_report) <= RN_RLE_REPORT_BYTES, "the public size holds a report");

/* A message is its subject, a number and its predicate. */
typedef struct wording {
    const char *subject, *predicate;
    bool names_size; /* the number is the report's `size` */
} wording;

static const wording wordings[RLE_FAULT_KINDS] = {
    [RLE_FAULT_OFFSET] = {"entry", "of the offset table lies past the next or outside the data",
                          false},
    [RLE_FAULT_NEGATIVE_COUNT] = {"run", "has a negative count", true},
    [RLE_FAULT_FALLING_END] = {"run", "ends before it starts", true},
    [RLE_FAULT_HUGE_TOTAL] = {"the counts overflow: run", "brings their total to 2^40", true},
    [RLE_FAULT_NARROW_COUNTS] = {"one of the", "runs is too long for the type of `counts`", true},
    [RLE_FAULT_NO_ROOM] = {"the output is too small: a size of", "is enough", true},
    [RLE_FAULT_CHARACTER] = {"mask", "has a character outside '0' to 'o'", false},
    [RLE_FAULT_NUMBER] = {"mask", "has a number that is cut off or too large", false},
    [RLE_FAULT_MASK_OVERFULL] = {"mask", "has a negative count, or counts more than its pixels",
                                 false},
    [RLE_FAULT_MASK_UNFILLED] = {"mask", "is truncated: it counts fewer than its pixels", false},
    [RLE_FAULT_OVERRUN] = {"row", "has a packet that runs past its end", false},
    [RLE_FAULT_FILLERS] = {"row", "has more filler bytes than elements", false},
    [RLE_FAULT_TRUNCATED] = {"row", "is truncated: its packets end too soon", false},
    [RLE_FAULT_BLOCK_ENTRY] = {"block", "has a table entry with a bad offset, kind or run count",
                               false},
    [RLE_FAULT_BLOCK_CHECKSUM] = {"block", "is damaged: its checksum does not match", false},
    [RLE_FAULT_BLOCK_RUNS] = {"block", "has runs that are out of order or do not fit it", false},
};

rn_status rle_judge(const rle_report *report, size_t *size) {
    rle_fault fault = 0;
    while (fault < RLE_FAULT_KINDS && !report->first[fault])
        fault++;
    if (size)
        *size = fault == RLE_FAULT_KINDS || fault == RLE_FAULT_NO_ROOM ? report->size : 0;
    if (fault == RLE_FAULT_KINDS)
        return RN_OK;
    const wording *words = &wordings[fault];
    const bool is_callers = fault == RLE_FAULT_NO_ROOM || fault == RLE_FAULT_NARROW_COUNTS;
    const uint64_t number = words->names_size ? report->size : ~report->first[fault];
    return ERROR_SET(is_callers ? RN_ERROR_ARGUMENT : RN_ERROR_DATA, "%s %" PRIu64 " %s",
                     words->subject, number, words->predicate);
}

rn_status rn_rle_report_read(rn_queue *queue, rn_buffer *report, size_t *size) {
    rle_report contents;
    if (size)
        *size = 0;
    TRY(rn_buffer_read(queue, report, 0, sizeof contents, &contents));
    return rle_judge(&contents, size);
}
