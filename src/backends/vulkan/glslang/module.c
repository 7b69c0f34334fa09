#include "backends/vulkan/glslang/module.h"

#include <glslang/Include/glslang_c_interface.h>
#include <glslang/Public/resource_limits_c.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static void initialise(void) {
    glslang_initialize_process();
}

static void generate(glslang_program_t *program, glslang_module_output *output) {
    glslang_program_SPIRV_generate_with_options(
        program, GLSLANG_STAGE_COMPUTE, &(glslang_spv_options_t){.disable_optimizer = true});
    output->size_bytes = glslang_program_SPIRV_get_size(program) * sizeof *output->words;
    output->words = malloc(output->size_bytes);
    if (output->words)
        glslang_program_SPIRV_get(program, output->words);
}

void runnel_glslang_compile(const char *glsl, glslang_module_output *output) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, initialise);
    const glslang_input_t input = {.language = GLSLANG_SOURCE_GLSL,
                                   .stage = GLSLANG_STAGE_COMPUTE,
                                   .client = GLSLANG_CLIENT_VULKAN,
                                   .client_version = GLSLANG_TARGET_VULKAN_1_2,
                                   .target_language = GLSLANG_TARGET_SPV,
                                   .target_language_version = GLSLANG_TARGET_SPV_1_5,
                                   .code = glsl,
                                   .default_version = 460,
                                   .default_profile = GLSLANG_NO_PROFILE,
                                   .messages =
                                       GLSLANG_MSG_SPV_RULES_BIT | GLSLANG_MSG_VULKAN_RULES_BIT,
                                   .resource = glslang_default_resource()};
    glslang_shader_t *shader = glslang_shader_create(&input);
    glslang_program_t *program = glslang_program_create();

    glslang_program_add_shader(program, shader);
    if (!glslang_shader_preprocess(shader, &input) || !glslang_shader_parse(shader, &input))
        snprintf(output->log, sizeof output->log, "%s", glslang_shader_get_info_log(shader));
    else if (!glslang_program_link(program, (int)input.messages))
        snprintf(output->log, sizeof output->log, "%s", glslang_program_get_info_log(program));
    else
        generate(program, output);
    glslang_program_delete(program);
    glslang_shader_delete(shader);
}
