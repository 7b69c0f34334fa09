/* `runnel explain`: says how each kernel would run on one device, or on every one. */
#include "commands.h"
#include "fail.h"

#include <stdio.h>
#include <stdlib.h>

/* Among several devices, one that lacks a feature says so in place of its report. */
static void explain_kernel(const options *given, rn_kernel *kernel, const char *device_name) {
    char *report = NULL;
    const rn_status status =
        rn_kernel_explain(kernel, given->local.rank ? given->local.extent : NULL, &report);
    if (status == RN_ERROR_UNSUPPORTED && !given->device) {
        printf("%s cannot run on %s:\n%s\n\n", rn_kernel_describe(kernel)->name, device_name,
               rn_error_message());
        return;
    }
    check(status);
    printf("%s\n", report);
    rn_text_free(report);
}

static void explain_on(const options *given, const char *device_name) {
    rn_device *device = NULL;
    check(rn_device_open(device_name, &device));
    rn_program *program = options_load_program(given, device);
    rn_kernel *only = NULL;
    if (given->operand_count > 1)
        check(rn_program_find_kernel(program, given->operands[1], &only));
    for (size_t i = 0; i < rn_program_kernel_count(program); i++)
        if (!only || only == rn_program_kernel(program, i))
            explain_kernel(given, rn_program_kernel(program, i), device_name);
    rn_program_release(program);
    rn_device_release(device);
}

void command_explain(const options *given) {
    if (given->device) {
        explain_on(given, given->device);
        return;
    }
    const size_t count = rn_device_list(NULL, 0);
    rn_device_name *names = allocate(count, sizeof *names);
    rn_device_list(names, count);
    for (size_t i = 0; i < count; i++)
        explain_on(given, names[i].text);
    free(names);
}
