/* Stands in for each back end that the build leaves out, and says so to whoever asks for it. */
#include "backends/backend.h"
#include "backends/vulkan/spirv.h"

#define REFUSAL(what)                                                                              \
    ERROR_SET(RN_ERROR_NO_DEVICE,                                                                  \
              "this Runnel was built without %s; install its headers and build again", what)

#define LEFT_OUT(api)                                                                              \
    static uint32_t count_##api(void) {                                                            \
        return 0;                                                                                  \
    }                                                                                              \
    static rn_status open_##api(uint32_t index, backend_device **device) {                         \
        (void)index, (void)device;                                                                 \
        return REFUSAL("the " #api " back end");                                                   \
    }                                                                                              \
    const backend api##_backend = {.name = #api, .count_devices = count_##api, .open = open_##api};

#ifdef RUNNEL_WITHOUT_GL
LEFT_OUT(gl)
#endif

#ifdef RUNNEL_WITHOUT_OPENCL
LEFT_OUT(opencl)
#endif

#ifdef RUNNEL_WITHOUT_VULKAN
LEFT_OUT(vulkan)

rn_status spirv_compile(const char *glsl, spirv_float_modes modes, backend_binary *spirv) {
    (void)glsl, (void)modes, (void)spirv;
    return REFUSAL("the vulkan back end, which makes SPIR-V");
}
#endif
