/* The Vulkan loader, opened at run time, and the process's one instance. */
#ifndef RUNNEL_BACKENDS_VULKAN_DRIVER_H
#define RUNNEL_BACKENDS_VULKAN_DRIVER_H

#include "backends/backend.h"

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

/* clang-format off */
#define VULKAN_FUNCTIONS(X)                                                                        \
    X(EnumeratePhysicalDevices) X(GetPhysicalDeviceProperties) X(GetPhysicalDeviceProperties2)     \
    X(GetPhysicalDeviceFeatures2) X(GetPhysicalDeviceMemoryProperties)                             \
    X(GetPhysicalDeviceQueueFamilyProperties) X(EnumerateDeviceExtensionProperties)                \
    X(CreateDevice) X(DestroyDevice) X(GetDeviceQueue) X(QueueWaitIdle) X(QueueSubmit)             \
    X(AllocateMemory) X(FreeMemory) X(MapMemory) X(CreateBuffer) X(DestroyBuffer)                  \
    X(GetBufferMemoryRequirements) X(BindBufferMemory) X(GetBufferDeviceAddress)                   \
    X(GetPhysicalDeviceFormatProperties) X(GetPhysicalDeviceImageFormatProperties)                 \
    X(CreateImage) X(DestroyImage) X(GetImageSubresourceLayout) X(GetImageMemoryRequirements)      \
    X(BindImageMemory) X(CreateImageView) X(DestroyImageView) X(CreateSampler) X(DestroySampler)   \
    X(CreateSemaphore) X(DestroySemaphore) X(WaitSemaphores) X(GetSemaphoreCounterValue)           \
    X(CreateCommandPool) X(DestroyCommandPool) X(AllocateCommandBuffers)                           \
    X(BeginCommandBuffer) X(EndCommandBuffer)                                                      \
    X(CreateQueryPool) X(DestroyQueryPool) X(GetQueryPoolResults)                                  \
    X(CreateDescriptorSetLayout) X(DestroyDescriptorSetLayout) X(CreateDescriptorPool)             \
    X(DestroyDescriptorPool) X(AllocateDescriptorSets) X(UpdateDescriptorSets)                     \
    X(CreatePipelineLayout) X(DestroyPipelineLayout) X(CreateShaderModule) X(DestroyShaderModule)  \
    X(CreatePipelineCache) X(DestroyPipelineCache) X(GetPipelineCacheData)                         \
    X(CreateComputePipelines) X(DestroyPipeline)                                                   \
    X(CmdBindPipeline) X(CmdBindDescriptorSets) X(CmdPushConstants) X(CmdDispatch)                 \
    X(CmdPipelineBarrier) X(CmdCopyBuffer) X(CmdFillBuffer) X(CmdResetQueryPool)                   \
    X(CmdWriteTimestamp) X(CmdExecuteCommands)
/* clang-format on */

typedef struct vulkan_driver {
    VkInstance instance;
#define FIELD(name) PFN_vk##name name;
    VULKAN_FUNCTIONS(FIELD)
    FIELD(GetPhysicalDeviceCooperativeMatrixPropertiesNV) /* may be null */
#undef FIELD
} vulkan_driver;

/* Valid once vulkan_load_driver() has succeeded. */
extern vulkan_driver vk;

rn_status vulkan_load_driver(void);

/* RN_OK, or the status and message for a failure to do `action`. */
rn_status vulkan_status(VkResult result, const char *action);

#endif
