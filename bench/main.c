/* runnel-bench: picks the contenders for a device, and runs the chosen cases family by family.
 * Exits with 1 if any contender fails or disagrees. */
#include "options.h"
#include "paths.h"
#include "report.h"

#include <err.h>
#include <math.h>
#include <runnel/runnel.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *const family_titles[FAMILY_COUNT] = {
    [FAMILY_ORDINARY] = "Ordinary kernels",
    [FAMILY_STREAM] = "Byte stream kernels",
    [FAMILY_TEXTURE] = "Texture kernels",
    [FAMILY_COPY] = "Device copy",
};

/* Prints the device, and returns its full name, which the caller frees. */
static char *announce_device(const char *name) {
    rn_device *device = NULL;
    if (rn_device_open(name, &device) != RN_OK)
        errx(EXIT_FAILURE, "%s", rn_error_message());
    const rn_device_info *info = rn_device_describe(device);
    printf("Runnel %s on %s: %s, %s, %u compute units\n", rn_version(), info->name, info->model,
           info->target, info->compute_units);
    char *full_name = strdup(info->name);
    rn_device_release(device);
    return full_name;
}

/* `needed_file` tells whether the peer is installed, and `advice` how to get it. */
static void add_peer(contest *all, const bench_options *options, contender peer,
                     const char *needed_file, const char *advice) {
    if (options->peers && !strcasestr(options->peers, peer.name))
        return;
    if (access(needed_file, R_OK) == 0)
        all->contenders[all->peer_count++] = peer;
    else
        printf("%s is left out, as there is no %s: %s\n", peer.name, needed_file, advice);
}

/* Returns a path that the contenders borrow and the caller frees. */
static char *add_peers(contest *all, const bench_options *options, const char *device) {
    char *path = NULL;
    if (!device_is_cpu(device)) {
        path = path_beside_program("workers/nvcc");
        add_peer(all, options, (contender){"nvcc", "nvcc", .device = device}, path,
                 "build the benchmark with nvcc on the PATH");
        return path;
    }
    const char *pocl = "/etc/OpenCL/vendors/pocl.icd";
    add_peer(all, options, (contender){"PoCL", "opencl", device, .opencl_driver = pocl}, pocl,
             "install pocl-opencl-icd");
    char *usual = path_beside_program("../intel-opencl");
    if (asprintf(&path, "%s/lib/intel-ocl-cpu/libintelocl.so",
                 options->intel_prefix ? options->intel_prefix : usual) < 0)
        err(EXIT_FAILURE, "asprintf");
    free(usual);
    add_peer(all, options, (contender){"Intel", "opencl", device, .opencl_driver = path}, path,
             "run scripts/install-intel-opencl");
    return path;
}

/* Outputs that start with contents are read as well as written. */
static double moved_bytes(const bench_case *spec, bench_size size) {
    bench_plan plan = bench_plan_make(spec, size);
    double bytes = 0;
    for (size_t i = 0; spec->is_streaming && i < plan.arg_count; i++) {
        const bench_arg *arg = plan.args[i].spec;
        bool is_updated = arg->role == ROLE_OUTPUT && arg->fill != FILL_ZERO;
        bytes += (double)plan.args[i].size_bytes * (is_updated ? 2 : 1);
    }
    return bytes;
}

static void run_family(contest *all, report_table *table, const bench_options *options,
                       bench_family family) {
    bool has_heading = false;
    for (size_t i = 0; i < bench_case_count; i++) {
        const bench_case *spec = &bench_cases[i];
        if (spec->family != family || (family != FAMILY_COPY && !options_select(options, spec)))
            continue;
        if (!has_heading)
            report_heading(table, family_titles[family]);
        has_heading = true;
        timings times = measure_launch(all, i);
        double bytes = moved_bytes(spec, all->size);
        report_row(table, spec->name, &times, bytes);
        for (size_t k = 0; family == FAMILY_COPY && k <= all->peer_count; k++)
            table->copy_bytes_per_second =
                fmax(table->copy_bytes_per_second, bytes / times.seconds[k]);
    }
    report_summary(table);
}

static void run_start_ups(contest *all, report_table *table, const bench_options *options) {
    table->copy_bytes_per_second = 0;
    report_heading(table, "Start to first result");
    for (size_t i = 0; i < bench_case_count; i++) {
        const bench_case *spec = &bench_cases[i];
        bool is_chosen = options->pattern_count ? options_select(options, spec)
                                                : strcmp(spec->name, "saxpy") == 0;
        if (!is_chosen || spec->family == FAMILY_COPY)
            continue;
        timings cold, cached;
        char name[64];
        measure_start_up(all, i, &cold, &cached);
        snprintf(name, sizeof name, "%s, cold", spec->name);
        report_row(table, name, &cold, 0);
        snprintf(name, sizeof name, "%s, cached", spec->name);
        report_row(table, name, &cached, 0);
    }
}

int main(int argc, char **argv) {
    bench_options options = options_parse(argc, argv);
    setlinebuf(stdout);
    signal(SIGPIPE, SIG_IGN); /* a worker's death is reported as a failed row */
    char *device = announce_device(options.device);
    bool is_cpu = device_is_cpu(device);

    contest all = {.size = options.size, .rounds = options.rounds};
    if (all.size == SIZE_COUNT)
        all.size = is_cpu ? SIZE_LARGE : SIZE_HUGE;
    memcpy(all.runnel_local_size, options.local_size, sizeof options.local_size);
    all.pool = data_pool_create(all.size);
    char *peer_path = add_peers(&all, &options, device);
    all.contenders[all.peer_count] = (contender){"Runnel", "runnel", .device = device};
    printf("Size %s, medians of %zu rounds. Ratios above 1 mean that Runnel is faster.%s\n",
           size_names[all.size], all.rounds,
           all.peer_count ? "" : " With no peer, results are NOT checked.");

    report_table table = {.contest = &all};
    if (!options.is_start_up_only) {
        if (!is_cpu)
            run_family(&all, &table, &options, FAMILY_COPY);
        run_family(&all, &table, &options, FAMILY_ORDINARY);
        run_family(&all, &table, &options, FAMILY_STREAM);
        if (is_cpu)
            run_family(&all, &table, &options, FAMILY_TEXTURE);
    }
    if (options.is_start_up_only || !options.pattern_count)
        run_start_ups(&all, &table, &options);

    for (size_t i = 0; i <= all.peer_count; i++)
        contender_end(&all.contenders[i]);
    free(peer_path);
    free(device);
    if (table.failure_count)
        errx(EXIT_FAILURE, "%zu rows failed, and are not in the means", table.failure_count);
    return EXIT_SUCCESS;
}
