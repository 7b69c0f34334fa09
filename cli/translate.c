/* `runnel translate`: prints a file's kernels in another language. It needs no device. */
#include "commands.h"
#include "fail.h"
#include "files/output.h"

#include <string.h>
#include <unistd.h>

static void check_target(const char *target) {
    if (!target)
        fail_usage("'translate' needs --to");
    for (const char *known = TRANSLATE_TARGETS; *known; known += *known == '|') {
        size_t length = strcspn(known, "|");
        if (strlen(target) == length && memcmp(target, known, length) == 0)
            return;
        known += length;
    }
    fail_usage("--to takes " TRANSLATE_TARGETS ", not '%s'", target);
}

void command_translate(const options *given) {
    check_target(given->target);
    bool is_to_file = given->output_path && strcmp(given->output_path, "-") != 0;
    bool is_spirv = strcmp(given->target, "spirv") == 0;
    if (is_spirv && !is_to_file && isatty(STDOUT_FILENO))
        fail_usage("SPIR-V is binary; give -o FILE");

    rn_program *program = options_load_program(given, NULL);
    const char *kernel_name = given->operand_count > 1 ? given->operands[1] : NULL;
    char *bytes = NULL;
    size_t length = 0;
    rn_status status = is_spirv ? rn_program_translate_spirv(program, kernel_name, &bytes, &length)
                                : rn_program_translate(program, kernel_name, given->target, &bytes);
    rn_program_release(program);
    check(status);
    if (!is_spirv)
        length = strlen(bytes);
    if (fwrite(bytes, 1, length, is_to_file ? output_open(given->output_path) : stdout) != length)
        fail_file(is_to_file ? given->output_path : "standard output");
    rn_text_free(bytes);
    output_commit();
}
