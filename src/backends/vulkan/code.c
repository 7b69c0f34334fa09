/* Shaders and their pipelines. A pipeline fixes the block's shape and the dynamic local memory, so
 * a shader has one for each that it has been launched with. Its binary is the SPIR-V, and then the
 * driver's cache of those pipelines. */
#include "backends/vulkan/spirv.h"
#include "backends/vulkan/vulkan.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The shader's specialisation constants, in order. */
typedef struct pipeline_key {
    uint32_t threads[3], dynamic_local_bytes;
} pipeline_key;

typedef struct vulkan_pipeline {
    struct vulkan_pipeline *next;
    pipeline_key key;
    VkPipeline handle;
} vulkan_pipeline;

typedef struct binary_layout {
    uint64_t spirv_bytes;
    uint32_t words[];
} binary_layout;

typedef struct vulkan_code {
    backend_code base;
    VkShaderModule module;
    VkPipelineCache cache;
    pthread_mutex_t lock; /* held to add a pipeline; the list only grows */
    _Atomic(vulkan_pipeline *) pipelines;
    size_t cache_bytes; /* when it was last saved */
    backend_binary spirv;
} vulkan_code;

/* Leaves room at the end for the cache. */
static rn_status make_binary(const backend_binary *spirv, size_t cache_bytes,
                             backend_binary *binary) {
    const size_t size_bytes = sizeof(binary_layout) + spirv->size_bytes + cache_bytes;
    binary_layout *layout = malloc(size_bytes);
    if (!layout)
        return OUT_OF_HOST_MEMORY();
    layout->spirv_bytes = spirv->size_bytes;
    memcpy(layout->words, spirv->bytes, spirv->size_bytes);
    *binary = (backend_binary){(unsigned char *)layout, size_bytes};
    return RN_OK;
}

rn_status vulkan_build(backend_device *device, const compiler_output *source,
                       backend_choices choices, backend_binary *binary) {
    const VkPhysicalDeviceVulkan12Properties *has =
        &vulkan_device_of(device)->adapter.properties_12;
    const bool has_double = !(device->abilities.lacks & COMPILER_LACKS_DOUBLE);
    const spirv_float_modes modes = {
        .keeps_specials = has->shaderSignedZeroInfNanPreserveFloat32 &&
                          (has->shaderSignedZeroInfNanPreserveFloat64 || !has_double),
        .keeps_subnormals = !choices.flushes_subnormals && has->shaderDenormPreserveFloat32 &&
                            (has->shaderDenormPreserveFloat64 || !has_double),
        .rounds_to_even =
            has->shaderRoundingModeRTEFloat32 && (has->shaderRoundingModeRTEFloat64 || !has_double),
        .has_double = has_double,
        .keeps_subnormal_halves = device->abilities.extras & DEVICE_ORDERS_HALVES};
    backend_binary spirv = {0};
    TRY(spirv_compile(source->text, modes, &spirv));
    const rn_status status = make_binary(&spirv, 0, binary);
    free(spirv.bytes);
    return status;
}

static rn_status load_binary(const vulkan_device *device, const backend_binary *binary,
                             vulkan_code *self) {
    const binary_layout *layout = (const binary_layout *)binary->bytes;
    self->spirv = (backend_binary){malloc(layout->spirv_bytes), layout->spirv_bytes};
    if (!self->spirv.bytes)
        return OUT_OF_HOST_MEMORY();
    memcpy(self->spirv.bytes, layout->words, layout->spirv_bytes);
    const VkShaderModuleCreateInfo module = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                             .codeSize = layout->spirv_bytes,
                                             .pCode = layout->words};
    TRY(vulkan_status(vk.CreateShaderModule(device->handle, &module, NULL, &self->module),
                      "load a compiled kernel"));
    self->cache_bytes = binary->size_bytes - sizeof *layout - layout->spirv_bytes;
    const VkPipelineCacheCreateInfo cache = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO,
        .initialDataSize = self->cache_bytes,
        .pInitialData =
            self->cache_bytes ? binary->bytes + binary->size_bytes - self->cache_bytes : NULL};
    return vulkan_status(vk.CreatePipelineCache(device->handle, &cache, NULL, &self->cache),
                         "create a pipeline cache");
}

rn_status vulkan_load(backend_device *device, const backend_binary *binary, const char *entry,
                      backend_code **code) {
    (void)entry; /* always main */
    vulkan_code *self = calloc(1, sizeof *self);
    if (!self)
        return OUT_OF_HOST_MEMORY();
    pthread_mutex_init(&self->lock, NULL);
    self->base.max_group_items = device->info.max_group_items;
    const rn_status status = load_binary(vulkan_device_of(device), binary, self);
    if (status == RN_OK)
        *code = &self->base;
    else
        vulkan_unload(device, &self->base);
    return status;
}

void vulkan_unload(backend_device *device, backend_code *code) {
    vulkan_code *self = (vulkan_code *)code;
    VkDevice handle = vulkan_device_of(device)->handle;
    stream_wait_all(&vulkan_device_of(device)->stream);
    for (vulkan_pipeline *pipeline = self->pipelines, *next = NULL; pipeline; pipeline = next) {
        next = pipeline->next;
        vk.DestroyPipeline(handle, pipeline->handle, NULL);
        free(pipeline);
    }
    vk.DestroyPipelineCache(handle, self->cache, NULL);
    vk.DestroyShaderModule(handle, self->module, NULL);
    pthread_mutex_destroy(&self->lock);
    free(self->spirv.bytes);
    free(self);
}

/* An array cannot be empty. */
static pipeline_key key_of(const gpu_grid *grid) {
    return (pipeline_key){{grid->threads[0], grid->threads[1], grid->threads[2]},
                          (uint32_t)greatest(grid->launch->dynamic_local_bytes, 1)};
}

VkPipeline vulkan_find_pipeline(backend_code *code, const gpu_grid *grid) {
    const pipeline_key key = key_of(grid);
    for (const vulkan_pipeline *pipeline = ((vulkan_code *)code)->pipelines; pipeline;
         pipeline = pipeline->next)
        if (memcmp(&pipeline->key, &key, sizeof key) == 0)
            return pipeline->handle;
    return VK_NULL_HANDLE;
}

static VkResult create_from_module(const vulkan_device *device, VkShaderModule module,
                                   VkPipelineCache cache, const VkSpecializationInfo *constants,
                                   VkPipeline *pipeline) {
    const VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .module = module,
                  .pName = "main",
                  .pSpecializationInfo = constants},
        .layout = device->layout};
    return vk.CreateComputePipelines(device->handle, cache, 1, &info, NULL, pipeline);
}

VkResult vulkan_create_own_pipeline(const vulkan_device *device, const uint32_t *spirv,
                                    size_t size_bytes, VkPipeline *pipeline) {
    const VkShaderModuleCreateInfo code = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                           .codeSize = size_bytes,
                                           .pCode = spirv};
    VkShaderModule module = VK_NULL_HANDLE;
    VkResult result = vk.CreateShaderModule(device->handle, &code, NULL, &module);
    if (result != VK_SUCCESS)
        return result;
    result = create_from_module(device, module, VK_NULL_HANDLE, NULL, pipeline);
    vk.DestroyShaderModule(device->handle, module, NULL);
    return result;
}

static VkResult create_pipeline(const vulkan_device *device, const vulkan_code *self,
                                vulkan_pipeline *pipeline) {
    VkSpecializationMapEntry entries[sizeof(pipeline_key) / sizeof(uint32_t)];
    for (uint32_t i = 0; i < COUNT_OF(entries); i++)
        entries[i] =
            (VkSpecializationMapEntry){i, i * (uint32_t)sizeof(uint32_t), sizeof(uint32_t)};
    const VkSpecializationInfo constants = {COUNT_OF(entries), entries, sizeof pipeline->key,
                                            &pipeline->key};
    return create_from_module(device, self->module, self->cache, &constants, &pipeline->handle);
}

/* A failure here only costs the next process time. */
static void renew_binary(const vulkan_device *device, vulkan_code *self, backend_binary *renewed) {
    size_t cache_bytes = 0;
    if (vk.GetPipelineCacheData(device->handle, self->cache, &cache_bytes, NULL) != VK_SUCCESS ||
        cache_bytes == self->cache_bytes ||
        make_binary(&self->spirv, cache_bytes, renewed) != RN_OK)
        return;
    renewed->size_bytes -= cache_bytes;
    if (vk.GetPipelineCacheData(device->handle, self->cache, &cache_bytes,
                                renewed->bytes + renewed->size_bytes) == VK_SUCCESS)
        renewed->size_bytes += cache_bytes;
    self->cache_bytes = cache_bytes;
}

static rn_status add_pipeline(const vulkan_device *device, vulkan_code *self, const gpu_grid *grid,
                              backend_binary *renewed) {
    const uint64_t local_bytes = self->base.plan.scratch_bytes + grid->launch->dynamic_local_bytes;
    if (local_bytes > device->base.info.max_local_bytes)
        return ERROR_SET(RN_ERROR_UNSUPPORTED,
                         "with what its barriers use, the kernel needs %" PRIu64
                         " bytes of local memory, but %s has %" PRIu64,
                         local_bytes, device->base.info.name, device->base.info.max_local_bytes);
    vulkan_pipeline *pipeline = malloc(sizeof *pipeline);
    if (!pipeline)
        return OUT_OF_HOST_MEMORY();
    *pipeline = (vulkan_pipeline){.next = self->pipelines, .key = key_of(grid)};
    const rn_status status =
        vulkan_status(create_pipeline(device, self, pipeline), "compile a kernel");
    if (status != RN_OK) {
        free(pipeline);
        return status;
    }
    self->pipelines = pipeline;
    renew_binary(device, self, renewed);
    return RN_OK;
}

rn_status vulkan_specialise(backend_device *device, backend_code *code,
                            const backend_launch *launch, backend_binary *renewed) {
    vulkan_code *self = (vulkan_code *)code;
    const gpu_grid grid =
        gpu_grid_begin(device, code, launch, vulkan_device_of(device)->adapter.max_blocks);
    if (vulkan_find_pipeline(code, &grid))
        return RN_OK;
    pthread_mutex_lock(&self->lock);
    const rn_status status = vulkan_find_pipeline(code, &grid)
                                 ? RN_OK
                                 : add_pipeline(vulkan_device_of(device), self, &grid, renewed);
    pthread_mutex_unlock(&self->lock);
    return status;
}
