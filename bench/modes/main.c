/* Times each stream kernel of kernels.cl in every mode, on RUNNEL_DEVICE or else `gl`:
 *
 *     runnel-bench-modes [--mixed] [SIDE [KERNEL...]]
 *
 * Streams are SIDE elements square. With --mixed, a kernel that needs compute changes every buffer
 * after each launch, and the time includes that; fragment mode must then move all its data. */
#include "fail.h"
#include "operands.h"
#include "paths.h"
#include "stopwatch.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MODE_COUNT = RN_MODE_FRAGMENT + 1,
    DEFAULT_SIDE = 2048,
    MIN_ROUNDS = 13,
    MAX_ROUNDS = 101
};

static const double KERNEL_SECONDS = 0.4;

typedef struct bench {
    rn_device *device;
    rn_kernel *touch; /* null unless mixed */
    size_t side;
} bench;

static double time_launch(const bench *self, const operands *given, rn_mode mode) {
    const double start = now_seconds();
    check(rn_kernel_launch(given->kernel, &(rn_launch_desc){.mode = mode}, given->args,
                           given->count));
    for (size_t i = 0; self->touch && i < given->count; i++)
        if (given->args[i].kind == RN_ARG_BUFFER)
            check(rn_kernel_launch(self->touch, RN_GLOBAL(1), &given->args[i], 1));
    check(rn_queue_finish(rn_device_queue(self->device)));
    return now_seconds() - start;
}

/* Each mode has its own buffers, and they take turns. A launch is timed after one like it, so that
 * each finds the caches and clocks as its own mode leaves them. The figure is the lower quartile,
 * since a shared machine is slow for much of the time. */
static void time_modes(const bench *self, const operands sets[MODE_COUNT], double ms[MODE_COUNT]) {
    double seconds[MODE_COUNT][MAX_ROUNDS], end = 0;
    size_t rounds = 0;
    for (; rounds < MIN_ROUNDS || (rounds < MAX_ROUNDS && now_seconds() < end); rounds++) {
        for (rn_mode mode = 0; mode <= RN_MODE_FRAGMENT; mode++) {
            time_launch(self, &sets[mode], mode);
            seconds[mode][rounds] = time_launch(self, &sets[mode], mode);
        }
        end = rounds ? end : now_seconds() + KERNEL_SECONDS;
    }
    for (rn_mode mode = 0; mode <= RN_MODE_FRAGMENT; mode++) {
        median(seconds[mode], rounds); /* sorts them */
        ms[mode] = 1e3 * seconds[mode][rounds / 4];
    }
}

static bool report(const bench *self, rn_kernel *kernel) {
    operands sets[MODE_COUNT];
    for (rn_mode mode = 0; mode <= RN_MODE_FRAGMENT; mode++)
        sets[mode] = operands_create(self->device, kernel, self->side);
    double ms[MODE_COUNT];
    time_modes(self, sets, ms);
    const bool agree = operands_agree(&sets[0], &sets[1]) && operands_agree(&sets[0], &sets[2]);
    const double best =
        ms[ms[RN_MODE_COMPUTE] < ms[RN_MODE_FRAGMENT] ? RN_MODE_COMPUTE : RN_MODE_FRAGMENT];
    printf("| `%s` | %.3f | %.3f | %.3f | %.2f |%s\n", rn_kernel_describe(kernel)->name,
           ms[RN_MODE_COMPUTE], ms[RN_MODE_FRAGMENT], ms[RN_MODE_AUTO], ms[RN_MODE_AUTO] / best,
           agree ? "" : " THE RESULTS DIFFER");
    for (rn_mode mode = 0; mode <= RN_MODE_FRAGMENT; mode++)
        operands_release(&sets[mode]);
    return agree;
}

static bool is_wanted(const rn_kernel_info *kernel, char **names) {
    bool is_named = !*names;
    for (; *names; names++)
        is_named |= strcmp(*names, kernel->name) == 0;
    return kernel->is_stream && is_named;
}

int main(int argc, char **argv) {
    const bool is_mixed = argc > 1 && strcmp(argv[1], "--mixed") == 0;
    char **rest = argv + 1 + is_mixed;
    bench self = {.side = *rest ? strtoull(*rest++, NULL, 10) : DEFAULT_SIDE};
    if (!self.side)
        fail("usage: runnel-bench-modes [--mixed] [SIDE [KERNEL...]]");
    setenv("RUNNEL_DEVICE", "gl", false);
    setlinebuf(stdout);
    char *path = path_beside_program("kernels.cl");
    rn_program *program = NULL;
    check(rn_device_open(NULL, &self.device));
    check(rn_program_from_file(self.device, path, &program));
    if (is_mixed)
        check(rn_program_find_kernel(program, "touch", &self.touch));
    printf("%s, %zu x %zu\n\n| Kernel | compute ms | fragment ms | auto ms | auto / better "
           "|\n|---|---|---|---|---|\n",
           rn_device_describe(self.device)->model, self.side, self.side);
    bool agree = true;
    for (size_t i = 0; i < rn_program_kernel_count(program); i++)
        if (is_wanted(rn_kernel_describe(rn_program_kernel(program, i)), rest))
            agree &= report(&self, rn_program_kernel(program, i));
    rn_program_release(program);
    rn_device_release(self.device);
    free(path);
    return !agree;
}
