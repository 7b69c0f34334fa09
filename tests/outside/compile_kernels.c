/* Compiles every kernel in the given files to machine code, for a device or, without a GPU, for
 * `cuda`. Prints each failure, the slowest kernel and the counts. */
#include "backends/cuda/nvrtc.h"

#include <runnel/runnel.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    EXIT_USAGE = 2,
    EXIT_SKIPPED = 77
};

typedef struct tally {
    unsigned compiled, failed;
    double total_s, slowest_s;
    char slowest[128];
} tally;

static double clock_s(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static rn_status compile_for_cuda(rn_program *program, const char *name) {
    char *source;
    backend_binary cubin = {0};
    rn_status status = rn_program_translate(program, name, "cuda", &source);
    if (status == RN_OK)
        status = nvrtc_compile(source, "sm_90", (backend_choices){0}, &cubin);
    free(cubin.bytes);
    rn_text_free(source);
    return status;
}

/* Without a device, it compiles for `cuda`. */
static void compile_file(rn_device *device, const char *path, tally *sum) {
    rn_program *program;
    if (rn_program_from_file(device, path, &program) != RN_OK) {
        printf("FAILED %s: %s\n", path, rn_error_message());
        sum->failed++;
    }
    for (size_t i = 0; i < rn_program_kernel_count(program); i++) {
        rn_kernel *kernel = rn_program_kernel(program, i);
        const char *name = rn_kernel_describe(kernel)->name;
        double start_s = clock_s();
        if ((device ? rn_kernel_compile(kernel) : compile_for_cuda(program, name)) == RN_OK) {
            sum->compiled++;
        } else {
            printf("FAILED %s in %s: %s\n", name, path, rn_error_message());
            sum->failed++;
        }
        double taken_s = clock_s() - start_s;
        sum->total_s += taken_s;
        if (taken_s > sum->slowest_s) {
            sum->slowest_s = taken_s;
            snprintf(sum->slowest, sizeof sum->slowest, "%s", name);
        }
    }
    rn_program_release(program);
}

int main(int argc, char **argv) {
    if (argc < 3) {
        fprintf(stderr, "usage: %s DEVICE FILE...\n", argv[0]);
        return EXIT_USAGE;
    }
    rn_device *device = NULL;
    file_identity nvrtc;
    if ((strcmp(argv[1], "cuda") != 0 ? rn_device_open(argv[1], &device)
                                      : nvrtc_load(NVRTC_NEWEST_MAJOR, &nvrtc)) != RN_OK) {
        printf("SKIPPED: %s\n", rn_error_message());
        return EXIT_SKIPPED;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    tally sum = {0};
    for (int i = 2; i < argc; i++)
        compile_file(device, argv[i], &sum);
    printf("%s: %u kernels compiled and %u failed in %.1f s; the slowest, %s, took %.1f s\n",
           argv[1], sum.compiled, sum.failed, sum.total_s, sum.slowest, sum.slowest_s);
    rn_device_release(device);
    return sum.failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
