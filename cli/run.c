/* `runnel run`: launches one kernel on the command line's arguments, and saves its outputs. */
#include "binding.h"
#include "commands.h"
#include "fail.h"
#include "stopwatch.h"

#include <err.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MIN_TIMED_LAUNCHES = 3,
    MAX_TIMED_LAUNCHES = 101,
};

static const double TIMING_SECONDS = 0.25;

typedef struct run {
    rn_device *device;
    rn_program *program;
    rn_kernel *kernel;
    binding_list bindings;
    rn_arg *args;
    rn_launch_desc launch;
} run;

static launch_size default_global_size(const binding_list *bindings) {
    for (size_t i = 0; i < bindings->param_count; i++) {
        const array_shape *shape = &bindings->items[i].elements;
        if (!bindings->items[i].output)
            continue;
        if (shape->rank > 3)
            fail_usage("give --global: the first output, %s, has more than three axes",
                       shape_format(shape).text);
        launch_size size = {.rank = shape->rank ? (uint32_t)shape->rank : 1, .extent = {1}};
        for (size_t axis = 0; axis < shape->rank; axis++)
            size.extent[axis] = shape->extent[shape->rank - 1 - axis];
        return size;
    }
    fail_usage("give --global, or an output with --out");
}

/* Such items repeat each other's work, and the rest of the output is most likely never written. */
static void warn_of_unseen_axes(rn_kernel *kernel, const launch_size *global) {
    rn_kernel_needs needs;
    check(rn_kernel_analyze(kernel, &needs));
    size_t repeats = 1;
    for (uint32_t axis = needs.rank; axis < global->rank; axis++)
        repeats *= global->extent[axis];
    if (repeats > 1)
        warnx("warning: the first output has %u axes, but kernel %s asks for its position on %u, "
              "so each position runs %zu times; give --global",
              global->rank, rn_kernel_describe(kernel)->name, needs.rank, repeats);
}

static void set_launch_size(run *self, const options *given) {
    if (rn_kernel_describe(self->kernel)->is_stream) {
        if (given->global.rank || given->local.rank)
            fail("a stream kernel runs once for each output element; it takes no --global or "
                 "--local");
        return;
    }
    launch_size global = given->global.rank ? given->global : default_global_size(&self->bindings);
    if (!given->global.rank)
        warn_of_unseen_axes(self->kernel, &global);
    if (given->local.rank > global.rank)
        fail("--local has %u axes, but the global size has %u", given->local.rank, global.rank);
    self->launch.rank = global.rank;
    self->launch.shared_bytes = given->shared.extent[0];
    memcpy(self->launch.global_size, global.extent, sizeof global.extent);
    memcpy(self->launch.local_size, given->local.extent, sizeof given->local.extent);
}

static void print_text(void *context, const char *text, size_t text_bytes) {
    if (fwrite(text, 1, text_bytes, context) != text_bytes)
        fail_file("standard output");
}

static void on_fault(int number) {
    static const char message[] = "runnel: the kernel reached outside its memory; compare "
                                  "--global with the sizes of the arguments\n";
    (void)number;
    (void)!write(STDERR_FILENO, message, sizeof message - 1);
    _exit(EXIT_BAD_INPUT);
}

/* On the CPU a kernel's stray pointer is this process's fault. */
static void launch_and_wait(const run *self) {
    struct sigaction previous;
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = on_fault}, &previous);
    check(rn_kernel_launch(self->kernel, &self->launch, self->args, self->bindings.param_count));
    check(rn_queue_finish(rn_device_queue(self->device)));
    sigaction(SIGSEGV, &previous, NULL);
}

/* Every launch starts from the same data, or a kernel that appends would run off its buffer. */
static double time_launches(run *self) {
    double seconds[MAX_TIMED_LAUNCHES], end = now_seconds() + TIMING_SECONDS;
    size_t count = 0;
    while (count < MIN_TIMED_LAUNCHES || (count < MAX_TIMED_LAUNCHES && now_seconds() < end)) {
        bindings_reset(&self->bindings);
        rn_queue *queue = rn_device_queue(self->device);
        check(rn_queue_finish(queue));
        double start = now_seconds();
        check(
            rn_kernel_launch(self->kernel, &self->launch, self->args, self->bindings.param_count));
        check(rn_queue_finish(queue));
        seconds[count++] = now_seconds() - start;
    }
    return median(seconds, count);
}

void command_run(const options *given) {
    run self = {.launch = {.print = print_text,
                           .print_context = stdout,
                           .mode = given->mode,
                           .tunes = given->wants_tuning}};
    check(rn_device_create(&(rn_device_desc){.name = given->device, .checks = given->wants_checks},
                           &self.device));

    double start = now_seconds();
    self.program = options_load_program(given, self.device);
    check(rn_program_find_kernel(self.program, given->operands[1], &self.kernel));
    double compile_seconds = now_seconds() - start;

    bindings_create(&self.bindings, given, self.device, self.program, self.kernel);
    self.args = allocate(self.bindings.param_count, sizeof *self.args);
    for (size_t i = 0; i < self.bindings.param_count; i++)
        self.args[i] = self.bindings.items[i].arg;
    set_launch_size(&self, given);

    start = now_seconds();
    check(rn_kernel_prepare(self.kernel, &self.launch, self.args, self.bindings.param_count));
    compile_seconds += now_seconds() - start;

    launch_and_wait(&self);
    bindings_save(&self.bindings);
    self.launch.print = NULL;
    for (int i = 1; given->wants_tuning && i < RN_TUNING_LAUNCHES; i++) {
        bindings_reset(&self.bindings);
        launch_and_wait(&self);
    }
    if (given->wants_time)
        printf("compile_ms=%.3f\nkernel_ms=%.6f\n", compile_seconds * 1e3,
               time_launches(&self) * 1e3);

    free(self.args);
    bindings_free(&self.bindings);
    rn_program_release(self.program);
    rn_device_release(self.device);
}
