#include "backends/vulkan/spirv.h"

#include "backends/vulkan/glslang/module.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <spirv/unified1/spirv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    HEADER_WORDS = 5,
    MODE_WORDS = 10 /* a capability and two execution modes */
};

static char module_path[PATH_MAX];
static glslang_module_entry *compile;
static char absence[PATH_MAX + 256];

/* Beside the file that holds this code, which is the program if the library is static. At load,
 * because a relative path would change its meaning with the working directory. */
__attribute__((constructor)) static void locate_module(void) {
    Dl_info own;
    struct link_map *file = NULL;
    char path[PATH_MAX];
    if (dladdr1(module_path, &own, (void **)&file, RTLD_DL_LINKMAP) &&
        realpath(*file->l_name ? file->l_name : "/proc/self/exe", path))
        snprintf(module_path, sizeof module_path, "%.*s/%s", (int)(strrchr(path, '/') - path), path,
                 GLSLANG_MODULE_FILE);
}

/* Failing that, where the system keeps libraries. Only loading it tells where that is. */
static void search_for_module(void) {
    void *module = access(module_path, F_OK) == 0 ? NULL : dlopen(GLSLANG_MODULE_FILE, RTLD_NOW);
    struct link_map *file = NULL;
    if (module && dlinfo(module, RTLD_DI_LINKMAP, &file) == 0)
        snprintf(module_path, sizeof module_path, "%s", file->l_name);
}

static const char *find_module(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, search_for_module);
    return module_path;
}

static void load_module(void) {
    void *module = dlopen(find_module(), RTLD_NOW | RTLD_LOCAL);
    void *symbol = module ? dlsym(module, "runnel_glslang_compile") : NULL;
    memcpy(&compile, &symbol, sizeof compile);
    if (!symbol)
        snprintf(absence, sizeof absence, "%s", dlerror());
}

rn_status spirv_identify(file_identity *identity) {
    *identity = file_identify(find_module());
    return identity->size_bytes
               ? RN_OK
               : ERROR_SET(RN_ERROR_NO_DEVICE, "Runnel's SPIR-V compiler, %s, is missing",
                           module_path);
}

static uint32_t *append(uint32_t *at, const uint32_t *words, size_t count) {
    return mempcpy(at, words, count * sizeof *words);
}

static bool has_capability(const glslang_module_output *module, SpvCapability capability) {
    for (const uint32_t *at = module->words + HEADER_WORDS;
         (*at & SpvOpCodeMask) == SpvOpCapability; at += 2)
        if (at[1] == (uint32_t)capability)
            return true;
    return false;
}

/* GLSL has no words for these. Capabilities open a module, and execution modes follow its entry. */
static rn_status add_float_modes(const glslang_module_output *plain, spirv_float_modes modes,
                                 backend_binary *spirv) {
    const uint32_t widest = modes.has_double ? 64 : 32;
    const struct {
        bool is_wanted;
        uint32_t capability, mode, least_bits, most_bits;
    } all[] = {{modes.keeps_specials, SpvCapabilitySignedZeroInfNanPreserve,
                SpvExecutionModeSignedZeroInfNanPreserve, 32, widest},
               {modes.keeps_subnormals, SpvCapabilityDenormPreserve, SpvExecutionModeDenormPreserve,
                32, widest},
               {modes.keeps_subnormal_halves && has_capability(plain, SpvCapabilityFloat16),
                SpvCapabilityDenormPreserve, SpvExecutionModeDenormPreserve, 16, 16},
               {modes.rounds_to_even, SpvCapabilityRoundingModeRTE, SpvExecutionModeRoundingModeRTE,
                32, widest}};
    uint32_t *words = malloc(plain->size_bytes + COUNT_OF(all) * MODE_WORDS * sizeof *words);
    if (!words)
        return OUT_OF_HOST_MEMORY();
    const uint32_t *first = plain->words + HEADER_WORDS, *entry = first;
    while ((*entry & SpvOpCodeMask) != SpvOpEntryPoint)
        entry += *entry >> SpvWordCountShift;
    const uint32_t *rest = entry + (*entry >> SpvWordCountShift);

    uint32_t *at = append(words, plain->words, HEADER_WORDS);
    for (size_t i = 0; i < COUNT_OF(all); i++)
        if (all[i].is_wanted)
            at = append(
                at, (uint32_t[]){2 << SpvWordCountShift | SpvOpCapability, all[i].capability}, 2);
    at = append(at, first, (size_t)(rest - first));
    for (size_t i = 0; i < COUNT_OF(all); i++)
        for (uint32_t bits = all[i].least_bits; all[i].is_wanted && bits <= all[i].most_bits;
             bits *= 2)
            at = append(at,
                        (uint32_t[]){4 << SpvWordCountShift | SpvOpExecutionMode, entry[2],
                                     all[i].mode, bits},
                        4);
    at = append(at, rest, plain->size_bytes / sizeof *words - (size_t)(rest - plain->words));
    *spirv = (backend_binary){(unsigned char *)words, (size_t)(at - words) * sizeof *words};
    return RN_OK;
}

rn_status spirv_compile(const char *glsl, spirv_float_modes modes, backend_binary *spirv) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_module);
    if (!compile)
        return ERROR_SET(RN_ERROR_NO_DEVICE, "cannot load Runnel's SPIR-V compiler: %s", absence);
    glslang_module_output output = {0};
    compile(glsl, &output);
    if (!output.words)
        return *output.log ? ERROR_SET(RN_ERROR_INTERNAL,
                                       "internal error: glslang refuses the generated shader: %s",
                                       output.log)
                           : OUT_OF_HOST_MEMORY();
    const rn_status status = add_float_modes(&output, modes, spirv);
    free(output.words);
    return status;
}
