/* GLSL to SPIR-V. glslang is large and is C++, so it lives in a module beside the library, which is
 * loaded when a shader is first compiled. Needs no device. */
#ifndef RUNNEL_BACKENDS_VULKAN_SPIRV_H
#define RUNNEL_BACKENDS_VULKAN_SPIRV_H

#include "backends/backend.h"

/* What a shader asks of floating point beyond Vulkan's loose defaults. */
typedef struct spirv_float_modes {
    bool keeps_specials; /* signed zeros, infinities and NaNs */
    bool keeps_subnormals;
    bool rounds_to_even;
    bool has_double; /* the others hold for doubles too */
    bool keeps_subnormal_halves;
} spirv_float_modes;

/* Fails if the module is absent. */
rn_status spirv_identify(file_identity *identity);

rn_status spirv_compile(const char *glsl, spirv_float_modes modes, backend_binary *spirv);

#endif
