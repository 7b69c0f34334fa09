#include "backends/vulkan/adapter.h"

#include "backends/vulkan/texture.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_ADAPTERS = 64,
    MAX_FAMILIES = 32,
    MAX_MATRIX_SHAPES = 64,
    RANK_COUNT = 4,
    MAX_SUBGROUP_ITEMS = 64, /* a ballot's bits */
};

static bool find_family(vulkan_adapter *self) {
    VkQueueFamilyProperties families[MAX_FAMILIES];
    uint32_t count = MAX_FAMILIES;
    vk.GetPhysicalDeviceQueueFamilyProperties(self->handle, &count, families);
    const VkQueueFlags work = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT;
    for (uint32_t i = 0; i < count && !self->copy_queue_count; i++)
        if ((families[i].queueFlags & work) == VK_QUEUE_TRANSFER_BIT) {
            self->copy_family = i;
            self->copy_queue_count =
                (uint32_t)least(families[i].queueCount, ADAPTER_MAX_COPY_QUEUES);
        }
    for (self->family = 0; self->family < count; self->family++) {
        self->timestamp_bits = families[self->family].timestampValidBits;
        if (families[self->family].queueFlags & VK_QUEUE_COMPUTE_BIT && self->timestamp_bits)
            return true;
    }
    return false;
}

static bool has_extension(const vulkan_adapter *self, const char *name) {
    if (self->is_borrowed)
        return false;
    uint32_t count = 0;
    vk.EnumerateDeviceExtensionProperties(self->handle, NULL, &count, NULL);
    VkExtensionProperties *all = calloc(count + 1, sizeof *all);
    bool is_found = false;
    if (all && vk.EnumerateDeviceExtensionProperties(self->handle, NULL, &count, all) >= VK_SUCCESS)
        for (uint32_t i = 0; i < count; i++)
            is_found |= strcmp(all[i].extensionName, name) == 0;
    free(all);
    return is_found;
}

static void read_details(vulkan_adapter *self) {
    self->properties_12.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES;
    self->properties_11.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES;
    self->properties_11.pNext = &self->properties_12;
    VkPhysicalDeviceProperties2 properties = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &self->properties_11};
    vk.GetPhysicalDeviceProperties2(self->handle, &properties);

    self->features_12.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES;
    self->features_11.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES;
    self->features_11.pNext = &self->features_12;
    self->float_atomics.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT;
    if (has_extension(self, VK_EXT_SHADER_ATOMIC_FLOAT_EXTENSION_NAME))
        self->features_12.pNext = &self->float_atomics;
    VkPhysicalDeviceFeatures2 features = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                          .pNext = &self->features_11};
    vk.GetPhysicalDeviceFeatures2(self->handle, &features);
    self->features = features.features;
    vk.GetPhysicalDeviceMemoryProperties(self->handle, &self->memory);
    for (int axis = 0; axis < 3; axis++)
        self->max_blocks[axis] =
            (uint32_t)least(self->properties.limits.maxComputeWorkGroupCount[axis], INT32_MAX);
}

static const char *missing_feature(const vulkan_adapter *self) {
    if (!self->features_12.bufferDeviceAddress || !self->features_12.timelineSemaphore)
        return "buffer device addresses or timeline semaphores";
    if (!self->features_12.shaderInt8 || !self->features.shaderInt16 || !self->features.shaderInt64)
        return "8-, 16- or 64-bit integers";
    if (!self->features_12.storageBuffer8BitAccess || !self->features_11.storageBuffer16BitAccess)
        return "8- or 16-bit access to buffers";
    return NULL;
}

/* Fills in the adapter, and gives what it lacks that every kernel may need, or null. */
static const char *examine(VkPhysicalDevice handle, vulkan_adapter *self) {
    *self = (vulkan_adapter){.handle = handle};
    vk.GetPhysicalDeviceProperties(handle, &self->properties);
    if (self->properties.apiVersion < VK_API_VERSION_1_2)
        return "Vulkan 1.2";
    read_details(self);
    if (missing_feature(self))
        return missing_feature(self);
    return find_family(self) ? NULL : "a compute queue with timestamps";
}

static int rank_of(const vulkan_adapter *self) {
    switch (self->properties.deviceType) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU: return 0;
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU: return 1;
    case VK_PHYSICAL_DEVICE_TYPE_CPU: return 3;
    default: return 2;
    }
}

/* Counts the usable adapters, up to and including number `index`, which it leaves in `self`. */
static rn_status walk(uint32_t index, vulkan_adapter *self, uint32_t *usable) {
    TRY(vulkan_load_driver());
    VkPhysicalDevice handles[MAX_ADAPTERS];
    uint32_t count = MAX_ADAPTERS;
    if (vk.EnumeratePhysicalDevices(vk.instance, &count, handles) < VK_SUCCESS)
        count = 0; /* the loader's answer when no driver finds its hardware */
    const char *lack = NULL;
    for (int rank = 0; rank < RANK_COUNT; rank++)
        for (uint32_t i = 0; i < count; i++) {
            const char *own_lack = examine(handles[i], self);
            lack = own_lack ? own_lack : lack;
            if (!own_lack && rank_of(self) == rank && (*usable)++ == index)
                return RN_OK;
        }
    return ERROR_SET(RN_ERROR_NO_DEVICE, "there is no device vulkan:%u; Vulkan has %u%s%s", index,
                     *usable, lack ? ", and one that lacks " : "", lack ? lack : "");
}

uint32_t adapter_count(void) {
    vulkan_adapter adapter;
    uint32_t count = 0;
    walk(UINT32_MAX, &adapter, &count);
    return count;
}

rn_status adapter_find(uint32_t index, vulkan_adapter *adapter) {
    return walk(index, adapter, &(uint32_t){0});
}

static void keep_enabled_features(const VkDeviceCreateInfo *info, vulkan_adapter *self) {
    self->features =
        info->pEnabledFeatures ? *info->pEnabledFeatures : (VkPhysicalDeviceFeatures){0};
    self->features_11 = (VkPhysicalDeviceVulkan11Features){0};
    self->features_12 = (VkPhysicalDeviceVulkan12Features){0};
    self->float_atomics = (VkPhysicalDeviceShaderAtomicFloatFeaturesEXT){0};
    for (const VkBaseInStructure *link = info->pNext; link; link = link->pNext) {
        if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2)
            self->features = ((const VkPhysicalDeviceFeatures2 *)link)->features;
        else if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES)
            self->features_11 = *(const VkPhysicalDeviceVulkan11Features *)link;
        else if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES)
            self->features_12 = *(const VkPhysicalDeviceVulkan12Features *)link;
    }
}

static bool take_queue(const rn_vulkan_desc *desc, vulkan_adapter *self) {
    const VkDeviceCreateInfo *info = desc->create_info;
    VkQueueFamilyProperties families[MAX_FAMILIES];
    uint32_t count = MAX_FAMILIES;
    vk.GetPhysicalDeviceQueueFamilyProperties(self->handle, &count, families);
    bool exists = false;
    for (uint32_t i = 0; i < info->queueCreateInfoCount; i++)
        exists |= info->pQueueCreateInfos[i].queueFamilyIndex == desc->queue_family &&
                  desc->queue_index < info->pQueueCreateInfos[i].queueCount;
    if (!exists || desc->queue_family >= count)
        return false;
    self->family = desc->queue_family;
    self->queue_index = desc->queue_index;
    self->copy_queue_count = 0;
    self->timestamp_bits = families[self->family].timestampValidBits;
    return families[self->family].queueFlags & VK_QUEUE_COMPUTE_BIT && self->timestamp_bits;
}

rn_status adapter_borrow(const rn_vulkan_desc *desc, vulkan_adapter *adapter) {
    TRY(vulkan_load_driver());
    const char *lack = examine(desc->physical_device, adapter);
    if (lack)
        return ERROR_SET(RN_ERROR_UNSUPPORTED, "the Vulkan device lacks %s", lack);
    adapter->is_borrowed = true;
    keep_enabled_features(desc->create_info, adapter);
    lack = missing_feature(adapter);
    if (lack)
        return ERROR_SET(RN_ERROR_UNSUPPORTED, "the Vulkan device was made without %s", lack);
    if (!take_queue(desc, adapter))
        return ERROR_SET(
            RN_ERROR_ARGUMENT,
            "the Vulkan device has no queue %u in family %u that can compute, with timestamps",
            desc->queue_index, desc->queue_family);
    return RN_OK;
}

static bool filters_textures(const vulkan_adapter *adapter) {
    const VkPhysicalDeviceVulkan12Features *has = &adapter->features_12;
    const VkPhysicalDeviceVulkan12Properties *most = &adapter->properties_12;
    return adapter->features.shaderSampledImageArrayDynamicIndexing &&
           has->runtimeDescriptorArray && has->descriptorBindingPartiallyBound &&
           has->descriptorBindingSampledImageUpdateAfterBind &&
           has->descriptorBindingUpdateUnusedWhilePending &&
           adapter->properties.limits.subTexelPrecisionBits >= 8 &&
           least(most->maxPerStageDescriptorUpdateAfterBindSamplers,
                 most->maxPerStageDescriptorUpdateAfterBindSampledImages) >= TEXTURE_TABLE_HANDLES;
}

static bool has_shape(const VkCooperativeMatrixPropertiesNV *all, uint32_t count, uint32_t depth,
                      VkComponentTypeNV operands, VkComponentTypeNV sums) {
    for (uint32_t i = 0; i < count; i++)
        if (all[i].MSize == 16 && all[i].NSize == 8 && all[i].KSize == depth &&
            all[i].AType == operands && all[i].DType == sums)
            return true;
    return false;
}

/* See also matrix_probe.c. Such shaders use Vulkan's memory model. */
static bool multiplies_matrices(const vulkan_adapter *adapter) {
    if (adapter->properties_11.subgroupSize != COMPILER_SUBGROUP_ITEMS ||
        !adapter->features_12.vulkanMemoryModelDeviceScope || !adapter->features_12.shaderFloat16 ||
        !vk.GetPhysicalDeviceCooperativeMatrixPropertiesNV ||
        !has_extension(adapter, VK_NV_COOPERATIVE_MATRIX_EXTENSION_NAME))
        return false;
    VkCooperativeMatrixPropertiesNV all[MAX_MATRIX_SHAPES];
    uint32_t count = MAX_MATRIX_SHAPES;
    for (uint32_t i = 0; i < count; i++)
        all[i] = (VkCooperativeMatrixPropertiesNV){
            .sType = VK_STRUCTURE_TYPE_COOPERATIVE_MATRIX_PROPERTIES_NV};
    return vk.GetPhysicalDeviceCooperativeMatrixPropertiesNV(adapter->handle, &count, all) >=
               VK_SUCCESS &&
           has_shape(all, count, 16, VK_COMPONENT_TYPE_FLOAT16_NV, VK_COMPONENT_TYPE_FLOAT32_NV) &&
           has_shape(all, count, 32, VK_COMPONENT_TYPE_SINT8_NV, VK_COMPONENT_TYPE_SINT32_NV);
}

/* NVIDIA's compiler takes vectors of 16-bit integers apart, but not those of halves. */
static bool orders_halves(const vulkan_adapter *adapter) {
    return adapter->properties_12.driverID == VK_DRIVER_ID_NVIDIA_PROPRIETARY &&
           adapter->features_12.shaderFloat16 &&
           adapter->properties_12.shaderDenormPreserveFloat16 &&
           adapter->properties_12.denormBehaviorIndependence ==
               VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL;
}

rn_status adapter_create_device(const vulkan_adapter *adapter, VkDevice *device) {
    const bool has_table = filters_textures(adapter), has_matrices = multiplies_matrices(adapter);
    VkPhysicalDeviceShaderAtomicFloatFeaturesEXT float_atomics = {
        .sType = adapter->float_atomics.sType,
        .shaderBufferFloat32AtomicAdd = adapter->float_atomics.shaderBufferFloat32AtomicAdd,
        .shaderBufferFloat64AtomicAdd = adapter->float_atomics.shaderBufferFloat64AtomicAdd};
    VkPhysicalDeviceVulkan12Features features_12 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
        .pNext = adapter->features_12.pNext ? &float_atomics : NULL,
        .storageBuffer8BitAccess = true,
        .shaderBufferInt64Atomics = adapter->features_12.shaderBufferInt64Atomics,
        .shaderSharedInt64Atomics = adapter->features_12.shaderSharedInt64Atomics,
        .shaderFloat16 = has_matrices || orders_halves(adapter),
        .shaderInt8 = true,
        .descriptorBindingSampledImageUpdateAfterBind = has_table,
        .descriptorBindingUpdateUnusedWhilePending = has_table,
        .descriptorBindingPartiallyBound = has_table,
        .runtimeDescriptorArray = has_table,
        .timelineSemaphore = true,
        .bufferDeviceAddress = true,
        .vulkanMemoryModel = has_matrices,
        .vulkanMemoryModelDeviceScope = has_matrices};
    /* The extension promises its one feature. */
    VkPhysicalDeviceShaderIntegerDotProductFeaturesKHR dots = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_INTEGER_DOT_PRODUCT_FEATURES_KHR,
        .pNext = features_12.pNext,
        .shaderIntegerDotProduct = true};
    if (has_extension(adapter, VK_KHR_SHADER_INTEGER_DOT_PRODUCT_EXTENSION_NAME))
        features_12.pNext = &dots;
    VkPhysicalDeviceCooperativeMatrixFeaturesNV matrices = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COOPERATIVE_MATRIX_FEATURES_NV,
        .pNext = &features_12,
        .cooperativeMatrix = true};
    const VkPhysicalDeviceVulkan11Features features_11 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
        .pNext = has_matrices ? (void *)&matrices : &features_12,
        .storageBuffer16BitAccess = true};
    const VkPhysicalDeviceFeatures features = {.shaderSampledImageArrayDynamicIndexing = has_table,
                                               .shaderFloat64 = adapter->features.shaderFloat64,
                                               .shaderInt64 = true,
                                               .shaderInt16 = true};
    const VkStructureType queue_type = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO;
    const float priorities[ADAPTER_MAX_COPY_QUEUES] = {1, 1};
    const VkDeviceQueueCreateInfo queues[] = {
        {queue_type, NULL, 0, adapter->family, 1, priorities},
        {queue_type, NULL, 0, adapter->copy_family, adapter->copy_queue_count, priorities}};
    /* The first must be enabled where it exists. */
    const char *extensions[] = {
        "VK_KHR_portability_subset", VK_EXT_SHADER_ATOMIC_FLOAT_EXTENSION_NAME,
        VK_KHR_SHADER_INTEGER_DOT_PRODUCT_EXTENSION_NAME, VK_NV_COOPERATIVE_MATRIX_EXTENSION_NAME};
    uint32_t extension_count = 0;
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (has_extension(adapter, extensions[i]))
            extensions[extension_count++] = extensions[i];
    const VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                     .pNext = &features_11,
                                     .queueCreateInfoCount = adapter->copy_queue_count ? 2 : 1,
                                     .pQueueCreateInfos = queues,
                                     .enabledExtensionCount = extension_count,
                                     .ppEnabledExtensionNames = extensions,
                                     .pEnabledFeatures = &features};
    return vulkan_status(vk.CreateDevice(adapter->handle, &info, NULL, device), "open the device");
}

static bool has_subgroups(const VkPhysicalDeviceVulkan11Properties *properties) {
    const VkSubgroupFeatureFlags needed =
        VK_SUBGROUP_FEATURE_BALLOT_BIT | VK_SUBGROUP_FEATURE_SHUFFLE_BIT;
    return (properties->subgroupSupportedOperations & needed) == needed &&
           properties->subgroupSize <= MAX_SUBGROUP_ITEMS;
}

compiler_abilities adapter_abilities(const vulkan_adapter *adapter) {
    const VkDriverId driver = adapter->properties_12.driverID;
    uint32_t lacks = adapter->features.shaderFloat64 ? 0 : COMPILER_LACKS_DOUBLE;
    if (!adapter->features_12.shaderBufferInt64Atomics)
        lacks |= COMPILER_LACKS_ATOMICS_64;
    if (!adapter->features_12.shaderSharedInt64Atomics)
        lacks |= COMPILER_LACKS_LOCAL_ATOMICS_64;
    if (!adapter->float_atomics.shaderBufferFloat32AtomicAdd)
        lacks |= COMPILER_LACKS_FLOAT_ATOMICS;
    if (!adapter->float_atomics.shaderBufferFloat64AtomicAdd)
        lacks |= COMPILER_LACKS_DOUBLE_ATOMICS;
    if (driver == VK_DRIVER_ID_NVIDIA_PROPRIETARY)
        lacks |= COMPILER_LACKS_SOUND_UNIFORM_PATH | COMPILER_LACKS_FAST_PAIRS;
    if (!has_extension(adapter, VK_KHR_SHADER_INTEGER_DOT_PRODUCT_EXTENSION_NAME))
        lacks |= COMPILER_LACKS_DOTS;
    if (!has_subgroups(&adapter->properties_11))
        lacks |= COMPILER_LACKS_SUBGROUPS;
    /* Vulkan lets fma() round twice, and has no query for it. */
    if (driver != VK_DRIVER_ID_NVIDIA_PROPRIETARY)
        lacks |= COMPILER_LACKS_FMA;
    if (driver == VK_DRIVER_ID_MESA_LLVMPIPE)
        lacks |= COMPILER_LACKS_LONG_LOOPS | COMPILER_LACKS_EXACT_ZEROS | COMPILER_LACKS_FENCES;
    else
        lacks |= COMPILER_LACKS_IEEE_FLOATS;
    const uint32_t extras =
        (filters_textures(adapter) ? DEVICE_FILTERS_TEXTURES : 0U) |
        (multiplies_matrices(adapter) ? DEVICE_MULTIPLIES_MATRICES | DEVICE_HOLDS_MATRICES_BY_ROWS
                                      : 0U) |
        (orders_halves(adapter) ? DEVICE_ORDERS_HALVES : 0U) |
        (driver == VK_DRIVER_ID_NVIDIA_PROPRIETARY
             ? DEVICE_HAS_FINE_EXP2 | DEVICE_ROUNDS_HALVES |
                   (adapter->properties_12.shaderRoundingModeRTEFloat32 ? DEVICE_DIVIDES_EXACTLY
                                                                        : 0U)
             : 0U);
    return (compiler_abilities){
        .lacks = lacks, .extras = extras, .subgroup_items = adapter->properties_11.subgroupSize};
}

rn_device_info adapter_info(const vulkan_adapter *adapter) {
    const VkPhysicalDeviceLimits *limits = &adapter->properties.limits;
    rn_device_info info = {
        .model = adapter->properties.deviceName,
        .vendor = adapter->properties_12.driverName,
        .kind = adapter->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU ? RN_DEVICE_CPU
                                                                              : RN_DEVICE_GPU,
        .features = RN_FEATURE_ADDRESSES,
        .compute_units = 1, /* Vulkan does not tell */
        .vector_bytes = 16,
        .max_group_items = (uint32_t)least(
            least(limits->maxComputeWorkGroupInvocations, limits->maxComputeWorkGroupSize[0]),
            COMPILER_MAX_GROUP_ITEMS),
        .cache_line_bytes = 128,
        .max_local_bytes = limits->maxComputeSharedMemorySize,
    };
    for (int axis = 0; axis < 3; axis++)
        info.max_local_size[axis] =
            (uint32_t)least(limits->maxComputeWorkGroupSize[axis], info.max_group_items);
    for (uint32_t i = 0; i < adapter->memory.memoryHeapCount; i++)
        if (adapter->memory.memoryHeaps[i].flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT)
            info.memory_bytes = greatest(info.memory_bytes, adapter->memory.memoryHeaps[i].size);
    return info;
}
