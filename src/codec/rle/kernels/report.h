/* What kernels tell the host about a call. Both C and the kernel language read this file. */
#ifndef RUNNEL_CODEC_RLE_KERNELS_REPORT_H
#define RUNNEL_CODEC_RLE_KERNELS_REPORT_H

/* When there are several faults, the one that is listed first is reported. */
typedef enum rle_fault {
    RLE_FAULT_OFFSET,
    RLE_FAULT_NEGATIVE_COUNT,
    RLE_FAULT_FALLING_END,
    RLE_FAULT_HUGE_TOTAL,
    RLE_FAULT_NARROW_COUNTS,
    RLE_FAULT_NO_ROOM,
    RLE_FAULT_CHARACTER,
    RLE_FAULT_NUMBER,
    RLE_FAULT_MASK_OVERFULL,
    RLE_FAULT_MASK_UNFILLED,
    RLE_FAULT_OVERRUN,
    RLE_FAULT_FILLERS,
    RLE_FAULT_TRUNCATED,
    RLE_FAULT_BLOCK_ENTRY,
    RLE_FAULT_BLOCK_CHECKSUM,
    RLE_FAULT_BLOCK_RUNS,
    RLE_FAULT_KINDS,
} rle_fault;

/* All zero says that nothing is wrong. */
typedef struct rle_report {
    /* Of the output. With a fault in a list of runs, which may be longer than `first` can count,
     * it is the run at fault. */
    unsigned long size;
    /* For each kind of fault, the complement of the first row, mask or block that has it. */
    unsigned int first[RLE_FAULT_KINDS];
} rle_report;

#ifdef __RUNNEL__
/* Kernels that cannot store to a report give verdicts, of which the least counts. */
#define FAULT_BITS 8
#define SOUND ULONG_MAX

static ulong verdict_of(rle_fault fault, uint index) {
    return (ulong)index << FAULT_BITS | fault;
}

static void report_fault(global rle_report *report, rle_fault fault, uint index) {
    atomic_max(&report->first[fault], ~index);
}

static bool report_has_fault(global const rle_report *report) {
    uint any = 0;
#pragma unroll
    for (int fault = 0; fault < RLE_FAULT_KINDS; fault++)
        any |= report->first[fault];
    return any != 0;
}

static void report_clear(global rle_report *report) {
    report->size = 0;
#pragma unroll
    for (int fault = 0; fault < RLE_FAULT_KINDS; fault++)
        report->first[fault] = 0;
}

/* Writes the whole report of a call whose only possible fault is a small output. */
static void report_size(global rle_report *report, ulong size, bool lacks_room) {
    report_clear(report);
    report->size = size;
    report->first[RLE_FAULT_NO_ROOM] = lacks_room ? ~0u : 0;
}
#endif

#endif
