/* Compiles the kernels in the files that are named as arguments, or in the runtime's own tests, to
 * machine code for sm_90, as the cuda device would: generic, and with every fact known. It needs
 * NVRTC but no GPU. A first argument -IFOLDER is searched for the files' includes. */
#include "backends/cuda/nvrtc.h"

#include "runtime/kernel.h"
#include "support/files.h"
#include "support/test.h"

#include <stdlib.h>
#include <string.h>

static void compile_variant(rn_kernel *kernel, const compiler_variant *variant) {
    compiler_output output = {0};
    backend_binary cubin = {0};
    rn_status status = compiler_generate(kernel->program->unit, &kernel->index, 1, COMPILER_CUDA,
                                         variant, &output);
    status = status == RN_OK
                 ? nvrtc_compile(output.text, "sm_90",
                                 (backend_choices){!variant->rank, !variant->rank, false}, &cubin)
                 : status;
    if (status != RN_OK)
        test_fail("%s: %s", kernel->info.name, rn_error_message());
    assert_memory_equal(cubin.bytes, "\177ELF", 4);
    free(output.text);
    free(cubin.bytes);
}

static void every_kernel_compiles(void **state) {
    const compiler_variant exact = {.rank = 1,
                                    .is_small = true,
                                    .is_aligned = true,
                                    .has_no_offset = true,
                                    .is_whole = true,
                                    .is_disjoint = true,
                                    .device.extras =
                                        DEVICE_FILTERS_TEXTURES | DEVICE_MULTIPLIES_MATRICES};
    rn_program *program = NULL;
    ASSERT_OK(rn_program_create(NULL, *state, 1, &program));
    assert_true(program->kernel_count > 0);
    for (uint32_t i = 0; i < program->kernel_count; i++) {
        compile_variant(&program->kernels[i], &(compiler_variant){0});
        compile_variant(&program->kernels[i], &exact);
    }
    rn_program_release(program);
}

static int check_source(rn_source source) {
    const struct CMUnitTest nvrtc[] = {{source.name, every_kernel_compiles, NULL, NULL, &source}};
    return cmocka_run_group_tests(nvrtc, NULL, NULL);
}

int main(int argc, char **argv) {
    if (nvrtc_load(NVRTC_NEWEST_MAJOR, &(file_identity){0}) != RN_OK)
        test_skip_program("%s", rn_error_message());
    int failures = 0;
    const char *folder = argc > 1 && strncmp(argv[1], "-I", 2) == 0 ? argv[1] + 2 : NULL;
    for (int i = folder ? 2 : 1; i < argc; i++)
        failures += check_source(
            (rn_source){.name = argv[i], .include_dirs = &folder, .include_dir_count = !!folder});
    for (const source_file *file = test_files; argc == 1 && file->name; file++)
        failures += check_source((rn_source){.name = file->name, .text = file->bytes});
    return failures != 0;
}
