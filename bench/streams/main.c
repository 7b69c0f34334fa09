/* runnel-bench-streams [--side N] [--alone] [PATTERN...]: times each stream case on RUNNEL_DEVICE,
 * and then by hand on OpenCL, and compares the results. docs/performance/streams.md has the method.
 */
#include "../paths.h"
#include "cases.h"
#include "stopwatch.h"

#include <err.h>
#include <fnmatch.h>
#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    ROUNDS = 7,
    CPU_SIDE = 4096,
    GPU_SIDE = 8192,
    MAX_SIDE = 16384
};

static const double ROUND_SECONDS = 2e-3;

static struct {
    rn_device *device;
    rn_program *program;
    rn_kernel *kernel;
    rn_arg args[3];
    size_t arg_count;
} own;

#define CHECK(call) ((call) == RN_OK ? (void)0 : errx(EXIT_FAILURE, "%s", rn_error_message()))

static void *allocate(size_t bytes) {
    void *memory = malloc(bytes);
    if (!memory)
        err(EXIT_FAILURE, "allocating");
    return memory;
}

static void own_run(size_t launches) {
    for (size_t i = 0; i < launches; i++)
        CHECK(rn_kernel_launch(own.kernel, NULL, own.args, own.arg_count));
    CHECK(rn_queue_finish(rn_device_queue(own.device)));
}

/* The median over rounds of one launch's share of a batch. */
static double seconds_of(void (*run)(size_t launches)) {
    run(1);
    double start = now_seconds(), seconds[ROUNDS];
    run(1);
    const size_t launches = 1 + (size_t)(ROUND_SECONDS / (now_seconds() - start));
    for (size_t round = 0; round < ROUNDS; round++) {
        start = now_seconds();
        run(launches);
        seconds[round] = (now_seconds() - start) / (double)launches;
    }
    return median(seconds, ROUNDS);
}

static void add_arg(const stream_case *spec, const size_t extent[3], const void *data,
                    const rn_substream *part) {
    const rn_buffer_desc desc = {spec->scalar, .extent = {extent[0], extent[1], extent[2]},
                                 .data = data};
    rn_buffer *buffer = NULL;
    CHECK(rn_buffer_create(own.device, &desc, &buffer));
    own.args[own.arg_count++] =
        rn_arg_substream(buffer, spec->margin && extent[0] > 1 ? part : NULL);
}

static double time_own(const stream_case *spec, const void *data, void *result) {
    const size_t margin = spec->margin;
    const rn_substream part = {{margin, margin},
                               {spec->a[0] - 2 * margin, spec->a[1] - 2 * margin}};
    CHECK(rn_program_find_kernel(own.program, spec->kernel, &own.kernel));
    add_arg(spec, spec->a, data, &part);
    if (spec->b[0])
        add_arg(spec, spec->b, data, &part);
    add_arg(spec, spec->r, NULL, &part);
    const double seconds = seconds_of(own_run);
    rn_buffer *output = own.args[own.arg_count - 1].as.buffer;
    if (result)
        CHECK(rn_buffer_read(NULL, output, 0, rn_buffer_describe(output)->size_bytes, result));
    while (own.arg_count)
        rn_buffer_release(own.args[--own.arg_count].as.buffer);
    return seconds;
}

/* Sums are bracketed differently. */
static bool agree(const stream_case *spec, const void *found, const void *expected) {
    const size_t count = extent_count(spec->r);
    if (memcmp(found, expected, count * rn_scalar_bytes(spec->scalar)) == 0)
        return true;
    const float *x = found, *y = expected;
    bool is_near = spec->scalar == RN_F32;
    for (size_t i = 0; is_near && i < count; i++)
        is_near = fabsf(x[i] - y[i]) <= 1e-4F * fabsf(y[i]);
    return is_near;
}

typedef struct host_arrays {
    float *data; /* small whole numbers; as bytes, anything */
    void *found, *expected;
} host_arrays;

static bool run_case(const stream_case *spec, const host_arrays *host, bool has_peer) {
    const double seconds = time_own(spec, host->data, has_peer ? host->found : NULL);
    const size_t count = extent_count(spec->a) + extent_count(spec->b) + extent_count(spec->r);
    printf("%-16s %10.1f %8.1f", spec->name, seconds * 1e6,
           (double)(count * rn_scalar_bytes(spec->scalar)) / seconds * 1e-9);
    bool agrees = true;
    if (has_peer) {
        peer_load(spec, host->data);
        const double peer_seconds = seconds_of(peer_run);
        peer_unload(host->expected);
        agrees = agree(spec, host->found, host->expected);
        printf(" %10.1f %6.2f%s", peer_seconds * 1e6, peer_seconds / seconds,
               agrees ? "" : "  DISAGREES");
    }
    printf("\n");
    (void)fflush(stdout);
    return agrees;
}

static host_arrays make_arrays(size_t count) {
    host_arrays host = {allocate(count * sizeof(float)), allocate(count * sizeof(float)),
                        allocate(count * sizeof(float))};
    for (size_t i = 0; i < count; i++)
        host.data[i] = (float)((uint32_t)i * 2654435761U >> 22);
    return host;
}

static bool is_chosen(const stream_case *spec, int count, char **patterns) {
    bool matches = count == 0;
    for (int i = 0; i < count; i++)
        matches |= fnmatch(patterns[i], spec->name, 0) == 0;
    return matches;
}

int main(int argc, char **argv) {
    static const struct option options[] = {
        {"side", required_argument, NULL, 's'}, {"alone", no_argument, NULL, 'a'}, {0}};
    CHECK(rn_device_open(NULL, &own.device));
    const rn_device_info *info = rn_device_describe(own.device);
    size_t side = info->kind == RN_DEVICE_GPU ? GPU_SIDE : CPU_SIDE;
    bool has_peer = true;
    for (int option = 0; (option = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        has_peer &= option != 'a';
        side = option == 's' ? strtoul(optarg, NULL, 10) : side;
        if (option == '?' || !side || side % 16 || side > MAX_SIDE)
            errx(2, "usage: [--side MULTIPLE_OF_16] [--alone] [PATTERN...]");
    }
    char *path = path_beside_program("streams.br");
    CHECK(rn_program_from_file(own.device, path, &own.program));
    free(path);
    printf("%s (%s), side %zu, against %s\n%-16s %10s %8s %10s %6s\n", info->name, info->model,
           side, has_peer ? peer_open(info->kind == RN_DEVICE_GPU) : "no peer", "case", "us",
           "GB/s", "peer us", "ratio");
    stream_case cases[MAX_STREAM_CASES];
    const host_arrays host = make_arrays(side * side);
    bool all_agree = true;
    for (size_t i = 0, count = stream_cases(side, cases); i < count; i++)
        if (is_chosen(&cases[i], argc - optind, argv + optind))
            all_agree &= run_case(&cases[i], &host, has_peer);
    free(host.data);
    free(host.found);
    free(host.expected);
    rn_program_release(own.program);
    rn_device_release(own.device);
    return !all_agree;
}
