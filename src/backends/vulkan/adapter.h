/* Physical devices: which of them Runnel can use, in which order, and what each can do. */
#ifndef RUNNEL_BACKENDS_VULKAN_ADAPTER_H
#define RUNNEL_BACKENDS_VULKAN_ADAPTER_H

#include "backends/vulkan/driver.h"

enum {
    ADAPTER_MAX_COPY_QUEUES = 2
};

typedef struct vulkan_adapter {
    VkPhysicalDevice handle;
    bool is_borrowed; /* it has only what the caller's device has enabled, and no extension */
    uint32_t family, queue_index;           /* of the queue */
    uint32_t copy_family, copy_queue_count; /* of queues that only copy */
    uint32_t timestamp_bits;
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceVulkan11Properties properties_11;
    VkPhysicalDeviceVulkan12Properties properties_12;
    VkPhysicalDeviceFeatures features;
    VkPhysicalDeviceVulkan11Features features_11;
    VkPhysicalDeviceVulkan12Features features_12;
    VkPhysicalDeviceShaderAtomicFloatFeaturesEXT float_atomics;
    VkPhysicalDeviceMemoryProperties memory;
    uint32_t max_blocks[3];
} vulkan_adapter;

/* Zero if the driver is absent. */
uint32_t adapter_count(void);
/* GPUs come first, and the discrete ones before the others. */
rn_status adapter_find(uint32_t index, vulkan_adapter *adapter);

rn_status adapter_borrow(const rn_vulkan_desc *desc, vulkan_adapter *adapter);

/* Asks for each feature that kernels may use. */
rn_status adapter_create_device(const vulkan_adapter *adapter, VkDevice *device);

compiler_abilities adapter_abilities(const vulkan_adapter *adapter);
/* Its strings point into the adapter. */
rn_device_info adapter_info(const vulkan_adapter *adapter);

#endif
