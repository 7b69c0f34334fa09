/* Turns generated C into a shared object with the system's C compiler. */
#include "backends/cpu/cpu.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    LONG_SOURCE_BYTES = 24 << 10,
    MAX_ARGUMENTS = 96,
    LOG_BYTES = 3000,
};

/* The source and the compiler's messages are in memory; only the output needs a name. */
typedef struct workplace {
    int source, log;
    bool is_for_debugger;
    bool is_long;
    char folder[PATH_MAX], output[PATH_MAX + 16];
} workplace;

void cpu_find_compiler(cpu_device *device) {
    const char *name = setting_text("RUNNEL_CC");
    name = name ? name : "cc";
    const char *folders = setting_text("PATH");
    folders = strchr(name, '/') ? "" : folders ? folders : "/usr/local/bin:/usr/bin:/bin";
    char *path = device->compiler_path;
    while (*folders) {
        const size_t length = strcspn(folders, ":");
        snprintf(path, sizeof device->compiler_path, "%.*s/%s", (int)length, folders, name);
        if (length && access(path, X_OK) == 0) {
            device->base.compiler = file_identify(path);
            return;
        }
        folders += length + (folders[length] == ':');
    }
    snprintf(path, sizeof device->compiler_path, "%s", name);
    if (strchr(name, '/'))
        device->base.compiler = file_identify(path);
}

static void list_arguments(const cpu_device *device, const workplace *place,
                           const char *arguments[MAX_ARGUMENTS]) {
    /* The C library is in every process, so the linker need not read it. */
    const char *const linking[] = {"-pipe", "-fPIC",       "-shared", "-nostdlib", "-xc", "-",
                                   "-o",    place->output, "-lm",     "-lgcc",     NULL};
    size_t count = 0;
    arguments[count++] = device->compiler_path;
    for (const char *const *flag = compiler_target_flags(device->base.target); *flag; flag++) {
        assert(count + 3 + COUNT_OF(linking) < MAX_ARGUMENTS);
        arguments[count++] = *flag;
    }
    /* Vector code this long is straight arithmetic that Runnel has already optimised. It runs
     * within a few percent as fast, and the first launch waits a quarter less. */
    if (place->is_long)
        arguments[count++] = "-O1";
    if (place->is_for_debugger) {
        arguments[count++] = "-O0";
        arguments[count++] = "-g";
    }
    memcpy(arguments + count, linking, sizeof linking);
}

/* Returns an errno value. */
static int spawn(const cpu_device *device, const workplace *place, pid_t *child) {
    union {
        const char *given[MAX_ARGUMENTS];
        char *taken[MAX_ARGUMENTS];
    } arguments;
    list_arguments(device, place, arguments.given);

    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, place->source, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, place->log, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, place->log, STDERR_FILENO);

    /* The compiler waits for children of its own, even if the application ignores SIGCHLD. */
    posix_spawnattr_t options;
    sigset_t signals;
    posix_spawnattr_init(&options);
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&options, &signals);
    sigaddset(&signals, SIGCHLD);
    posix_spawnattr_setsigdefault(&options, &signals);
    posix_spawnattr_setflags(&options, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

    const int error =
        posix_spawnp(child, device->compiler_path, &files, &options, arguments.taken, environ);
    posix_spawnattr_destroy(&options);
    posix_spawn_file_actions_destroy(&files);
    return error;
}

/* If the application reaps the child first, its status is lost and the output has to tell. */
static bool has_failed(pid_t child) {
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    return status != 0;
}

static rn_status report_failure(const cpu_device *device, const workplace *place) {
    char log[LOG_BYTES] = "";
    if (pread(place->log, log, sizeof log - 1, 0) <= 0)
        snprintf(log, sizeof log, "it gave no message");
    return ERROR_SET(RN_ERROR_DEVICE, "the C compiler %s failed: %s", device->compiler_path, log);
}

static rn_status read_output(const workplace *place, size_t size_bytes, backend_binary *binary) {
    *binary = (backend_binary){malloc(size_bytes), size_bytes};
    if (!binary->bytes)
        return OUT_OF_HOST_MEMORY();
    const int file = open(place->output, O_RDONLY | O_CLOEXEC);
    const rn_status status =
        file >= 0 && file_read_all(file, 0, binary->bytes, size_bytes)
            ? RN_OK
            : ERROR_SET(RN_ERROR_FILE, "cannot read %s: %s", place->output, strerror(errno));
    if (file >= 0)
        close(file);
    return status;
}

static rn_status compile(const cpu_device *device, const workplace *place, backend_binary *binary) {
    pid_t child = 0;
    /* posix_spawn() need not report a missing program, and under qemu-user it does not. */
    const int error =
        access(device->compiler_path, X_OK) == 0 ? spawn(device, place, &child) : errno;
    if (error)
        return ERROR_SET(
            RN_ERROR_NO_DEVICE,
            "cannot run the C compiler %s: %s; install gcc or clang, set RUNNEL_CC, or build this "
            "ahead of time with `runnel compile`, as shipping.md describes",
            device->compiler_path, strerror(error));
    if (has_failed(child))
        return report_failure(device, place);
    const size_t size_bytes = file_identify(place->output).size_bytes;
    return size_bytes ? read_output(place, size_bytes, binary) : report_failure(device, place);
}

static rn_status compile_in_folder(const cpu_device *device, workplace *place,
                                   backend_binary *binary) {
    const char *parent = setting_text("TMPDIR");
    parent = parent ? parent : "/tmp";
    snprintf(place->folder, sizeof place->folder, "%s/runnel-XXXXXX", parent);
    if (!mkdtemp(place->folder))
        return ERROR_SET(RN_ERROR_FILE, "cannot make a folder in %s: %s", parent, strerror(errno));
    snprintf(place->output, sizeof place->output, "%s/kernel.so", place->folder);
    const rn_status status = compile(device, place, binary);
    unlink(place->output);
    rmdir(place->folder);
    return status;
}

rn_status cpu_build(backend_device *device, const compiler_output *source, backend_choices choices,
                    backend_binary *binary) {
    workplace place;
    place.is_for_debugger = choices.is_for_debugger;
    place.is_long = source->length > LONG_SOURCE_BYTES && source->plan.lanes > 1;
    place.source = memfd_create("runnel-source", MFD_CLOEXEC);
    place.log = memfd_create("runnel-log", MFD_CLOEXEC);
    const bool is_ready = place.source >= 0 && place.log >= 0 &&
                          file_write_all(place.source, source->text, source->length) &&
                          lseek(place.source, 0, SEEK_SET) == 0;
    const rn_status status =
        is_ready
            ? compile_in_folder(cpu_device_of(device), &place, binary)
            : ERROR_SET(RN_ERROR_FILE, "cannot hand source to the C compiler: %s", strerror(errno));
    if (place.source >= 0)
        close(place.source);
    if (place.log >= 0)
        close(place.log);
    return status;
}
