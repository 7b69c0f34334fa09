/* The engine that runs cases through `runnel run`, with their data in .npy files. Each launch is a
 * process, and its time is the one that `--time` prints. */
#include "../paths.h"
#include "../protocol.h"
#include "element_types.h"
#include "engine.h"
#include "fail.h"
#include "files/formats.h"
#include "files/output.h"

#include <err.h>
#include <runnel/runnel.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MAX_WORDS = 3 * MAX_ARGS + 16
};

/* The command line, ended by null. It owns its words. */
typedef struct command_line {
    char *words[MAX_WORDS];
    size_t count;
} command_line;

static struct {
    const char *device;
    char *folder;
    const bench_plan *plan;
    command_line line; /* without the sizes of a launch */
    char *inputs[MAX_ARGS], *outputs[MAX_ARGS];
} engine;

__attribute__((format(printf, 1, 2))) static char *formatted(const char *format, ...) {
    char *result = NULL;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&result, format, arguments);
    va_end(arguments);
    if (length < 0)
        err(EXIT_FAILURE, "vasprintf");
    return result;
}

#define ADD_WORD(line, ...) ((line)->words[(line)->count++] = formatted(__VA_ARGS__))

static void drop_words(command_line *line, size_t kept) {
    while (line->count > kept)
        free(line->words[--line->count]);
    line->words[kept] = NULL;
}

static void remove_files(void) {
    for (size_t i = 0; i < 2 * (size_t)MAX_ARGS; i++) {
        char **path = i < MAX_ARGS ? &engine.inputs[i] : &engine.outputs[i - MAX_ARGS];
        if (*path)
            remove(*path);
        free(*path);
        *path = NULL;
    }
}

static void remove_folder(void) {
    remove_files();
    remove(engine.folder);
}

void engine_open(const char *name, const char *model) {
    (void)model;
    engine.device = device_after(THROUGH_COMMAND, name);
    engine.folder = path_beside_program("files-XXXXXX");
    if (!mkdtemp(engine.folder) || atexit(remove_folder))
        err(EXIT_FAILURE, "%s", engine.folder);
}

static void add_value(const char *name, const planned_arg *arg) {
    const bench_type type = arg->spec->type;
    ADD_WORD(&engine.line, "%s=%.17g", name,
             type == TYPE_UCHAR    ? arg->value.u8
             : type == TYPE_FLOAT  ? (double)arg->value.f32
             : type == TYPE_DOUBLE ? arg->value.f64
                                   : arg->value.i32);
}

static array_shape shape_of(const planned_arg *arg) {
    const uint32_t components = element_types[arg->spec->type].components;
    const array_shape elements = arg->texels[0]
                                     ? (array_shape){2, {arg->texels[1], arg->texels[0]}}
                                     : (array_shape){1, {arg->size_bytes / arg->element_bytes}};
    return components ? shape_append(elements, components) : elements;
}

static void add_array(const char *name, size_t index, unsigned char *initial) {
    const planned_arg *arg = &engine.plan->args[index];
    engine.inputs[index] = formatted("%s/%s.npy", engine.folder, name);
    file_write_array(engine.inputs[index],
                     &(array){element_types[arg->spec->type].scalar, shape_of(arg),
                              initial + arg->offset_bytes, .size_bytes = arg->size_bytes});
    output_commit();
    ADD_WORD(&engine.line, "%s=%s", name, engine.inputs[index]);
    if (arg->spec->role != ROLE_OUTPUT)
        return;
    engine.outputs[index] = formatted("%s/%s-out.npy", engine.folder, name);
    ADD_WORD(&engine.line, "--out=%s=%s", name, engine.outputs[index]);
}

/* The command takes them by name, so the kernel is parsed for those. */
static void add_arguments(const char *path, unsigned char *initial) {
    rn_device *device = NULL;
    rn_program *program = NULL;
    rn_kernel *kernel = NULL;
    check(rn_device_open("cpu", &device));
    check(rn_program_from_file(device, path, &program));
    check(rn_program_find_kernel(program, engine.plan->kernel, &kernel));
    const rn_kernel_info *info = rn_kernel_describe(kernel);
    for (uint32_t i = 0; i < info->param_count; i++) {
        const char *name = rn_kernel_param(kernel, i)->name;
        if (engine.plan->args[i].spec->role == ROLE_VALUE)
            add_value(name, &engine.plan->args[i]);
        else
            add_array(name, i, initial);
    }
    rn_program_release(program);
    rn_device_release(device);
}

void engine_load(const bench_plan *plan, unsigned char *initial) {
    if (plan->spec->family == FAMILY_COPY || plan->spec->view_start)
        exit(EXIT_UNABLE);
    engine.plan = plan;
    command_line *line = &engine.line;
    char *path = path_beside_program("../kernels/%s.%s", plan->kernel,
                                     plan->spec->family == FAMILY_STREAM ? "br" : "cl");
    line->words[line->count++] = path_beside_program("../../runnel");
    ADD_WORD(line, "run");
    line->words[line->count++] = path;
    ADD_WORD(line, "%s", plan->kernel);
    ADD_WORD(line, "--device=%s", engine.device);
    ADD_WORD(line, "--time");
    add_arguments(path, initial);
}

void engine_unload(void) {
    drop_words(&engine.line, 0);
    remove_files();
}

static void add_size(const char *option, const size_t size[2]) {
    if (engine.plan->rank == 1)
        ADD_WORD(&engine.line, "%s=%zu", option, size[0]);
    else
        ADD_WORD(&engine.line, "%s=%zu,%zu", option, size[0], size[1]);
}

/* Gives what the command printed. If it fails, the worker ends as it did. */
static void run_command(char *printed, size_t room_bytes) {
    FILE *file = tmpfile();
    posix_spawn_file_actions_t actions;
    pid_t child = 0;
    int status = 0;
    if (!file || posix_spawn_file_actions_init(&actions) ||
        posix_spawn_file_actions_adddup2(&actions, fileno(file), STDOUT_FILENO) ||
        posix_spawn(&child, engine.line.words[0], &actions, NULL, engine.line.words, environ) ||
        waitpid(child, &status, 0) < 0)
        errx(EXIT_FAILURE, "cannot run %s", engine.line.words[0]);
    if (status)
        exit(WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILURE);
    posix_spawn_file_actions_destroy(&actions);
    rewind(file);
    printed[fread(printed, 1, room_bytes - 1, file)] = '\0';
    fclose(file);
}

double engine_launch(const size_t local_size[2], bool is_timed) {
    (void)is_timed;
    static const char label[] = "kernel_ms=";
    const size_t kept = engine.line.count;
    if (engine.plan->spec->family != FAMILY_STREAM) {
        add_size("--global", engine.plan->global_size);
        if (local_size[0])
            add_size("--local", local_size);
    }
    engine.line.words[engine.line.count] = NULL;
    char printed[200];
    run_command(printed, sizeof printed);
    drop_words(&engine.line, kept);
    const char *time = strstr(printed, label);
    if (!time)
        errx(EXIT_FAILURE, "runnel run printed no time: %s", printed);
    return strtod(time + strlen(label), NULL) * 1e-3;
}

void engine_read(size_t arg_index, unsigned char *to) {
    const array result = file_read_array(engine.outputs[arg_index]);
    if (result.size_bytes != engine.plan->args[arg_index].size_bytes)
        errx(EXIT_FAILURE, "%s has the wrong size", engine.outputs[arg_index]);
    memcpy(to, result.bytes, result.size_bytes);
    free(result.bytes);
}
