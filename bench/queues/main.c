/* Times, on RUNNEL_DEVICE, transfers from ordinary and from pinned memory, and a chain of launches
 * one by one and as a sequence. */
#include "../paths.h"
#include "chain.h"
#include "fail.h"
#include "stopwatch.h"

#include <runnel/runnel.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    TRANSFER_BYTES = 64 << 20,
    TRANSFER_RUNS = 5,
};

static struct {
    rn_device *device;
    rn_kernel *kernel;
    rn_buffer *work, *pinned;
    unsigned char *ordinary;
    rn_sequence *sequence;
} bench;

static void finish(void) {
    check(rn_queue_finish(rn_device_queue(bench.device)));
}

static rn_status transfer(bool is_pinned, bool is_upload) {
    if (is_pinned)
        return rn_buffer_copy(NULL, is_upload ? bench.work : bench.pinned, 0,
                              is_upload ? bench.pinned : bench.work, 0, TRANSFER_BYTES);
    return is_upload ? rn_buffer_write(NULL, bench.work, 0, TRANSFER_BYTES, bench.ordinary)
                     : rn_buffer_read(NULL, bench.work, 0, TRANSFER_BYTES, bench.ordinary);
}

static double gigabytes_a_second(bool is_pinned, bool is_upload) {
    double seconds[TRANSFER_RUNS];
    for (int i = 0; i < TRANSFER_RUNS; i++) {
        const double start = now_seconds();
        check(transfer(is_pinned, is_upload));
        finish();
        seconds[i] = now_seconds() - start;
    }
    return TRANSFER_BYTES / median(seconds, TRANSFER_RUNS) * 1e-9;
}

static void launch_each_on(rn_queue *queue) {
    const rn_launch_desc desc = {{CHAIN_ITEMS}, {CHAIN_ITEMS}, .queue = queue};
    for (int i = 0; i < CHAIN_LAUNCHES; i++)
        check(RN_LAUNCH(bench.kernel, &desc, bench.work));
}

static void launch_each(void) {
    launch_each_on(NULL);
}

static void run_sequence(void) {
    check(rn_sequence_run(NULL, bench.sequence));
}

int main(void) {
    check(rn_device_open(NULL, &bench.device));
    const rn_device_info *info = rn_device_describe(bench.device);
    printf("%s (%s)\n", info->name, info->model);
    rn_buffer_desc desc = {.extent = {TRANSFER_BYTES}};
    check(rn_buffer_create(bench.device, &desc, &bench.work));

    small_file source;
    rn_program *program = NULL;
    read_kernel_file(&source, "launch", "cl");
    check(rn_program_from_text(bench.device, source.text, &program));
    bench.kernel = rn_program_kernel(program, 0);
    check(rn_sequence_create(bench.device, &bench.sequence));
    launch_each_on(rn_sequence_queue(bench.sequence));
    chain_report("launches", launch_each, finish);
    chain_report("sequence", run_sequence, finish);

    desc.is_pinned = true;
    check(rn_buffer_create(bench.device, &desc, &bench.pinned));
    bench.ordinary = memset(allocate(TRANSFER_BYTES, 1), 1, TRANSFER_BYTES);
    for (int is_pinned = 0; is_pinned < 2; is_pinned++) {
        const double up = gigabytes_a_second(is_pinned, true);
        printf("%-24s %7.1f GB/s up, %.1f down\n", is_pinned ? "pinned memory" : "ordinary memory",
               up, gigabytes_a_second(is_pinned, false));
    }

    free(bench.ordinary);
    rn_sequence_release(bench.sequence);
    rn_program_release(program);
    rn_buffer_release(bench.pinned);
    rn_buffer_release(bench.work);
    rn_device_release(bench.device);
    return EXIT_SUCCESS;
}
