/* Compiles CUDA translations with NVRTC, for machines without a GPU. */
#include "conformance/nvrtc.h"

#include "support/test.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

typedef struct nvrtc_program nvrtc_program;

/* Each gives 0 on success. */
static struct {
    int (*create)(nvrtc_program **program, const char *text, const char *name, int header_count,
                  const char *const *headers, const char *const *header_names);
    int (*compile)(nvrtc_program *program, int option_count, const char *const *options);
    int (*log_size)(nvrtc_program *program, size_t *bytes);
    int (*log)(nvrtc_program *program, char *text);
    int (*destroy)(nvrtc_program **program);
} nvrtc;

static void find(void *library, const char *name, void *function) {
    void *address = dlsym(library, name);
    assert_non_null(address);
    memcpy(function, &address, sizeof address);
}

void nvrtc_require(void) {
    void *library = dlopen("libnvrtc.so", RTLD_NOW);
    if (!library)
        test_skip_program("NVRTC is not installed: %s", dlerror());
    find(library, "nvrtcCreateProgram", &nvrtc.create);
    find(library, "nvrtcCompileProgram", &nvrtc.compile);
    find(library, "nvrtcGetProgramLogSize", &nvrtc.log_size);
    find(library, "nvrtcGetProgramLog", &nvrtc.log);
    find(library, "nvrtcDestroyProgram", &nvrtc.destroy);
}

static void print_log(nvrtc_program *program) {
    size_t bytes = 0;
    assert_int_equal(nvrtc.log_size(program, &bytes), 0);
    char *text = test_zeroed(bytes, 1);
    assert_int_equal(nvrtc.log(program, text), 0);
    print_message("%s\n", text);
    free(text);
}

bool nvrtc_accepts(rn_program *program, const char *kernel) {
    static const char *const options[] = {"--gpu-architecture=sm_90"};
    char *text = NULL;
    if (rn_program_translate(program, kernel, "cuda", &text) != RN_OK) {
        print_message("%s\n", rn_error_message());
        return false;
    }
    nvrtc_program *compiled = NULL;
    assert_int_equal(nvrtc.create(&compiled, text, kernel, 0, NULL, NULL), 0);
    bool is_accepted = nvrtc.compile(compiled, 1, options) == 0;
    if (!is_accepted)
        print_log(compiled);
    nvrtc.destroy(&compiled);
    rn_text_free(text);
    return is_accepted;
}
