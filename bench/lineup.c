#include "lineup.h"
#include "paths.h"

#include <err.h>
#include <runnel/runnel.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SET_TEXT(field, ...) snprintf(field, sizeof(field), __VA_ARGS__)

/* The worker for each back end's bare API. */
static const char *const bare_workers[][2] = {
    {"cuda", "nvcc"}, {"vulkan", "vulkan"}, {"gl", "gl"}, {"opencl", "opencl"}};

/* The worker for each prefix of a device's name. */
static const char *const prefixed_workers[][2] = {
    {THROUGH_DRIVER, "opencl"}, {THROUGH_COMMAND, "command"}, {WITH_TUNING, "runnel"}};

static contender with_worker(const char *name, const char *worker, contender runnel) {
    runnel.worker = worker;
    SET_TEXT(runnel.name, "%s", name);
    if (device_after(THROUGH_DRIVER, name)) {
        char *driver = path_beside_program("../librunnel-icd.so");
        runnel.model[0] = '\0';
        SET_TEXT(runnel.opencl_driver, "%s", driver);
        free(driver);
    }
    return runnel;
}

static contender runnel_on(const char *name) {
    for (size_t i = 0; i < sizeof prefixed_workers / sizeof *prefixed_workers; i++) {
        const char *plain = device_after(prefixed_workers[i][0], name);
        if (plain)
            return with_worker(name, prefixed_workers[i][1], runnel_on(plain));
    }
    rn_device *device = NULL;
    if (rn_device_open(name, &device) != RN_OK)
        errx(EXIT_FAILURE, "%s", rn_error_message());
    const rn_device_info *info = rn_device_describe(device);
    printf("Runnel %s on %s: %s, %s, %u compute units\n", rn_version(), info->name, info->model,
           info->target, info->compute_units);
    contender runnel = {.worker = "runnel", .is_gpu = info->kind == RN_DEVICE_GPU};
    SET_TEXT(runnel.name, "%s", info->name);
    SET_TEXT(runnel.model, "%s", info->model);
    rn_device_release(device);
    return runnel;
}

/* `needed_file`, if any, tells whether the peer is installed, and `advice` how to get it. */
static void add_peer(contest *all, const bench_options *options, const contender *peer,
                     const char *needed_file, const char *advice) {
    if (options->peers && !strcasestr(options->peers, peer->name))
        return;
    if (!needed_file || access(needed_file, R_OK) == 0)
        all->contenders[all->peer_count++] = *peer;
    else
        printf("%s is left out, as there is no %s: %s\n", peer->name, needed_file, advice);
}

static void add_cpu_peers(contest *all, const bench_options *options) {
    contender pocl = {"PoCL", "opencl", .opencl_driver = "/etc/OpenCL/vendors/pocl.icd"};
    add_peer(all, options, &pocl, pocl.opencl_driver, "install pocl-opencl-icd");

    contender intel = {"Intel", .worker = "opencl"};
    char *usual = path_beside_program("../intel-opencl");
    SET_TEXT(intel.opencl_driver, "%s/lib/intel-ocl-cpu/libintelocl.so",
             options->intel_prefix ? options->intel_prefix : usual);
    free(usual);
    add_peer(all, options, &intel, intel.opencl_driver, "run scripts/install-intel-opencl");
}

static void add_gpu_peers(contest *all, const bench_options *options, const char *model) {
    contender nvcc = {"nvcc", "nvcc", .is_gpu = true};
    SET_TEXT(nvcc.model, "%s", model);
    char *program = path_beside_program("workers/nvcc");
    add_peer(all, options, &nvcc, program, "build the benchmark with nvcc on the PATH");
    free(program);

    contender opencl = {"OpenCL", "opencl", .is_gpu = true};
    SET_TEXT(opencl.model, "%s", model);
    if (rn_device_count("opencl"))
        add_peer(all, options, &opencl, NULL, NULL);
}

void lineup_choose(contest *all, const bench_options *options) {
    contender devices[MAX_DEVICES] = {runnel_on(options->devices[0])};
    all->device_count = 1;
    for (; all->device_count < options->device_count; all->device_count++)
        devices[all->device_count] = runnel_on(options->devices[all->device_count]);
    all->is_gpu = devices[0].is_gpu;
    if (all->is_gpu)
        add_gpu_peers(all, options, devices[0].model);
    else
        add_cpu_peers(all, options);
    memcpy(all->contenders + all->peer_count, devices, all->device_count * sizeof *devices);
}

bool lineup_against_bare_api(const contest *all, size_t device, contest *pair) {
    const contender *runnel = &all->contenders[all->peer_count + device];
    for (size_t i = 0; i < sizeof bare_workers / sizeof *bare_workers; i++) {
        if (strncmp(runnel->name, bare_workers[i][0], strlen(bare_workers[i][0])) != 0)
            continue;
        *pair = *all;
        pair->peer_count = pair->device_count = 1;
        pair->contenders[0] = pair->contenders[1] = *runnel;
        pair->contenders[0].worker = bare_workers[i][1];
        SET_TEXT(pair->contenders[0].name, "bare");
        char *program = path_beside_program("workers/%s", bare_workers[i][1]);
        bool is_built = access(program, X_OK) == 0;
        free(program);
        return is_built;
    }
    return false;
}
