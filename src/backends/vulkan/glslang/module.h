/* The one function of the module that holds glslang. It may be called from several threads. */
#ifndef RUNNEL_BACKENDS_VULKAN_GLSLANG_MODULE_H
#define RUNNEL_BACKENDS_VULKAN_GLSLANG_MODULE_H

#include <stddef.h>
#include <stdint.h>

#define GLSLANG_MODULE_FILE "librunnel-glslang.so"

typedef struct glslang_module_output {
    uint32_t *words; /* made by malloc(); null after a failure */
    size_t size_bytes;
    char log[1024]; /* why it failed; empty if memory ran out */
} glslang_module_output;

/* Compiles a compute shader for Vulkan 1.2.  */
typedef void glslang_module_entry(const char *glsl, glslang_module_output *output);

__attribute__((visibility("default"))) glslang_module_entry runnel_glslang_compile;

#endif
