/* Expands runs with stream kernels alone: each element searches the runs' ends. */
#include "codec/rle/kernels/element.h"
#include "codec/rle/kernels/report.h"
#include "codec/rle/kernels/run_length.h"
#include "codec/rle/kernels/search.h"

#define NUMBER_BEFORE(run) (HAS_ENDS && (run) ? counts[(run)-1] : 0)

kernel void measure_runs(COUNT counts[], out ulong length<>) {
    length = length_of(NUMBER_BEFORE(instance().x), counts[instance().x]);
}

kernel void judge_runs(COUNT counts[], ulong end<>, out ulong verdict<>) {
    int run = instance().x;
    verdict = end < MAX_TOTAL ? SOUND : verdict_of(fault_of(NUMBER_BEFORE(run), counts[run]), run);
}

kernel void expand_runs(element values[], ulong ends[], int run_count, ulong capacity,
                        element before<>, out element after<>) {
    ulong total = ends[run_count - 1], position = instance().x;
    after = before;
    if (position < total && total <= capacity) {
        FIND_FIRST(int, run, 0, run_count, ends[at] > position)
        after = values[run];
    }
}
