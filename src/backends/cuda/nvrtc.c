#include "backends/cuda/nvrtc.h"

#include "backends/library.h"

#include <assert.h>
#include <link.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    OLDEST_MAJOR = 12, /* the first to allow more than 4 KB of parameters */
    MAX_OPTIONS = 32,
};

typedef struct nvrtc_program nvrtc_program;

#define NVRTC_FUNCTIONS(X)                                                                         \
    X(nvrtcVersion, "", int *major, int *minor)                                                    \
    X(nvrtcCreateProgram, "", nvrtc_program **program, const char *source, const char *name,       \
      int header_count, const char *const *headers, const char *const *header_names)               \
    X(nvrtcDestroyProgram, "", nvrtc_program **program)                                            \
    X(nvrtcCompileProgram, "", nvrtc_program *program, int count, const char *const *options)      \
    X(nvrtcGetProgramLogSize, "", nvrtc_program *program, size_t *size_bytes)                      \
    X(nvrtcGetProgramLog, "", nvrtc_program *program, char *log)                                   \
    X(nvrtcGetCUBINSize, "", nvrtc_program *program, size_t *size_bytes)                           \
    X(nvrtcGetCUBIN, "", nvrtc_program *program, unsigned char *cubin)

typedef struct nvrtc_library {
    NVRTC_FUNCTIONS(LIBRARY_FIELD)
    bool is_loaded;
    file_identity identity;
} nvrtc_library;

static pthread_mutex_t load_lock = PTHREAD_MUTEX_INITIALIZER;
static nvrtc_library nvrtc;

static bool try_library(const char *folder, int major, nvrtc_library *table) {
    char name[64];
    snprintf(name, sizeof name, "%slibnvrtc.so.%d", folder, major);
    void *library = dlopen(name, RTLD_LAZY | RTLD_LOCAL);
    if (!library)
        return false;
    const char *missing = NULL;
    NVRTC_FUNCTIONS(LIBRARY_BIND)
    const struct link_map *loaded = NULL;
    if (missing || dlinfo(library, RTLD_DI_LINKMAP, &loaded))
        return false;
    table->identity = file_identify(loaded->l_name);
    return true;
}

rn_status nvrtc_load(int driver_major, file_identity *identity) {
    pthread_mutex_lock(&load_lock);
    for (int major = driver_major; major >= OLDEST_MAJOR && !nvrtc.is_loaded; major--)
        nvrtc.is_loaded =
            try_library("", major, &nvrtc) || try_library("/usr/local/cuda/lib64/", major, &nvrtc);
    const bool is_loaded = nvrtc.is_loaded;
    *identity = nvrtc.identity;
    pthread_mutex_unlock(&load_lock);
    if (!is_loaded)
        return ERROR_SET(RN_ERROR_NO_DEVICE,
                         "NVRTC is not available: there is no libnvrtc.so.N with N at least %d and "
                         "at most the driver's CUDA version, %d",
                         OLDEST_MAJOR, driver_major);
    return RN_OK;
}

static rn_status report_failure(nvrtc_program *program, int result) {
    size_t size_bytes = 0;
    nvrtc.nvrtcGetProgramLogSize(program, &size_bytes);
    char *log = calloc(size_bytes + 1, 1);
    if (log)
        nvrtc.nvrtcGetProgramLog(program, log);
    error_format("NVRTC failed (%d): %s", result, log ? log : "");
    free(log);
    return RN_ERROR_DEVICE;
}

/* From 12.9 on, NVRTC has a cache of its own wherever a driver is loaded. Ours makes it needless,
 * and with it a source that was compiled without --ftz and then with it did not flush. */
static bool has_own_cache(void) {
    int major = 0, minor = 0;
    nvrtc.nvrtcVersion(&major, &minor);
    return major > 12 || minor >= 9;
}

static rn_status compile(nvrtc_program *program, const char *architecture, backend_choices choices,
                         backend_binary *cubin) {
    char architecture_option[64];
    snprintf(architecture_option, sizeof architecture_option, "--gpu-architecture=%s",
             architecture);
    const char *options[MAX_OPTIONS] = {architecture_option};
    int count = 1;
    if (has_own_cache())
        options[count++] = "--no-cache";
    if (choices.fits_any_group)
        options[count++] = "--maxrregcount=64"; /* a block has 65,536 */
    if (choices.flushes_subnormals)
        options[count++] = "--ftz=true";
    for (const char *const *flag = compiler_target_flags(COMPILER_CUDA); *flag; flag++) {
        assert(count < MAX_OPTIONS);
        options[count++] = *flag;
    }
    int result = nvrtc.nvrtcCompileProgram(program, count, options);
    result = result ? result : nvrtc.nvrtcGetCUBINSize(program, &cubin->size_bytes);
    if (result)
        return report_failure(program, result);
    cubin->bytes = malloc(cubin->size_bytes);
    if (!cubin->bytes)
        return OUT_OF_HOST_MEMORY();
    result = nvrtc.nvrtcGetCUBIN(program, cubin->bytes);
    return result ? report_failure(program, result) : RN_OK;
}

rn_status nvrtc_compile(const char *source, const char *architecture, backend_choices choices,
                        backend_binary *cubin) {
    nvrtc_program *program = NULL;
    const int result = nvrtc.nvrtcCreateProgram(&program, source, "kernel.cu", 0, NULL, NULL);
    if (result)
        return ERROR_SET(RN_ERROR_DEVICE, "NVRTC cannot create a program (%d)", result);
    const rn_status status = compile(program, architecture, choices, cubin);
    nvrtc.nvrtcDestroyProgram(&program);
    return status;
}
