/* `runnel translate`: prints a file's kernels in another language. It needs no device. */
#include "commands.h"
#include "fail.h"
#include "files/output.h"

#include <string.h>

static void check_target(const char *target) {
    static const char *const targets[] = {"cuda", "opencl", "glsl",    "glsl-es",
                                          "c",    "c-avx2", "c-avx512"};
    if (!target)
        fail_usage("'translate' needs --to");
    for (size_t i = 0; i < sizeof targets / sizeof *targets; i++)
        if (strcmp(target, targets[i]) == 0)
            return;
    fail_usage("--to takes cuda, opencl, glsl, glsl-es, c, c-avx2 or c-avx512, not '%s'", target);
}

void command_translate(const options *given) {
    check_target(given->target);
    rn_program *program = options_load_program(given, NULL);
    const char *kernel_name = given->operand_count > 1 ? given->operands[1] : NULL;
    char *text = NULL;
    rn_status status = rn_program_translate(program, kernel_name, given->target, &text);
    rn_program_release(program);
    check(status);
    bool is_to_file = given->output_path && strcmp(given->output_path, "-") != 0;
    fputs(text, is_to_file ? output_open(given->output_path) : stdout);
    rn_text_free(text);
    output_commit();
}
