/* The tuning of each schedule. The CPU's was measured on Zen 5, the others on an H200. */
#include "algo/tuning.h"
#include "runtime/attachment.h"

enum {
    SCARCE_LOCAL_BYTES = 64 << 10
};

static const algo_tuning tunings[] = {
    [ALGO_CHUNKS] = {.fold = {32, 1, 4},
                     .serial_count = 1 << 18,
                     .span_count = 16384,
                     .most_spans = 1024},
    [ALGO_TILES] = {.fold = {256, 16, 4},
                    .scan = {256, 16, 2},
                    .span_count = 4096,
                    .most_spans = 4096},
    [ALGO_LOOK_BACK] = {.fold = {512, 16, 4},
                        .scan = {256, 16, 16},
                        .scan_wide = {128, 16, 16},
                        .select = {256, 16, 11},
                        .select_bytes = {256, 16, 8},
                        .small = {256, 16, 2},
                        .small_count = 1 << 20,
                        .span_count = 4096,
                        .most_spans = 1024,
                        .windows = 1,
                        .lead_bytes = 4 << 20,
                        .patience = 512},
    [ALGO_GATHERS] = {.span_count = 0}, /* it has nothing to tune */
};

algo_tuning algo_default_tuning(algo_schedule schedule, const rn_device *device) {
    const rn_device_info *info = rn_device_describe(device);
    algo_tuning tuning = tunings[schedule];
    tuning.is_general = tuning.is_always_long = device_is_general(device);
    tuning.is_scalar = device_is_scalar(device);
    /* A CPU gives each thread a range of the groups. */
    tuning.claims_tiles = info->kind == RN_DEVICE_CPU;
    if (schedule == ALGO_LOOK_BACK && info->max_local_bytes <= SCARCE_LOCAL_BYTES) {
        tuning.select = (algo_shape){256, 16, 8};
        tuning.select_bytes = (algo_shape){256, 16, 16};
        tuning.batch_rows = 2;
        tuning.windows = 0;
    }
    return tuning;
}
