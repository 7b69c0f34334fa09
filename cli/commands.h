/* The commands. Each returns on success, and otherwise exits through fail.h. */
#ifndef RUNNEL_CLI_COMMANDS_H
#define RUNNEL_CLI_COMMANDS_H

#include "options.h"

#define TRANSLATE_TARGETS "cuda|opencl|glsl|glsl-es|fragment|spirv|c|c-avx2|c-avx512"

void command_compile(const options *given);
void command_convert(const options *given);
void command_devices(const options *given);
void command_explain(const options *given);
void command_run(const options *given);
void command_translate(const options *given);

#endif
