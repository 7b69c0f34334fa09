#include "backends/vulkan/driver.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

vulkan_driver vk;

static char absence[512]; /* why there is no instance */

static const char *describe(VkResult result) {
    switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY: return "out of host memory";
    case VK_ERROR_OUT_OF_DEVICE_MEMORY: return "out of device memory";
    case VK_ERROR_TOO_MANY_OBJECTS: return "out of allocations";
    case VK_ERROR_DEVICE_LOST:
        return "the device was lost, as when a kernel accesses memory that it does not own or runs "
               "for too long";
    case VK_ERROR_INCOMPATIBLE_DRIVER: return "no Vulkan driver is installed";
    case VK_ERROR_INITIALIZATION_FAILED: return "initialisation failed";
    case VK_ERROR_MEMORY_MAP_FAILED: return "memory could not be mapped";
    default: return "the driver failed";
    }
}

rn_status vulkan_status(VkResult result, const char *action) {
    if (result >= VK_SUCCESS)
        return RN_OK;
    const bool is_memory = result == VK_ERROR_OUT_OF_HOST_MEMORY ||
                           result == VK_ERROR_OUT_OF_DEVICE_MEMORY ||
                           result == VK_ERROR_TOO_MANY_OBJECTS;
    return ERROR_SET(is_memory ? RN_ERROR_MEMORY : RN_ERROR_DEVICE,
                     "Vulkan cannot %s: %s (VkResult %d)", action, describe(result), (int)result);
}

/* MoltenVK is listed only to programs that ask for portability drivers. Loaders that predate the
 * extension refuse it, and list every driver anyway. */
static VkResult create_instance(PFN_vkCreateInstance create) {
    const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                           .pEngineName = "Runnel",
                                           .apiVersion = VK_API_VERSION_1_2};
    VkInstanceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .flags = VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR,
        .pApplicationInfo = &application,
        .enabledExtensionCount = 1,
        .ppEnabledExtensionNames = (const char *[]){VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME}};
    const VkResult result = create(&info, NULL, &vk.instance);
    if (result != VK_ERROR_EXTENSION_NOT_PRESENT)
        return result;
    info.flags = info.enabledExtensionCount = 0;
    return create(&info, NULL, &vk.instance);
}

static void load(void) {
    void *library = dlopen("libvulkan.so.1", RTLD_NOW | RTLD_LOCAL);
    void *symbol = library ? dlsym(library, "vkGetInstanceProcAddr") : NULL;
    if (!symbol) {
        snprintf(absence, sizeof absence, "%s", dlerror());
        return;
    }
    PFN_vkGetInstanceProcAddr find = NULL;
    memcpy(&find, &symbol, sizeof find);
    const VkResult result = create_instance((PFN_vkCreateInstance)find(NULL, "vkCreateInstance"));
    if (result != VK_SUCCESS) {
        snprintf(absence, sizeof absence, "%s (VkResult %d)", describe(result), (int)result);
        return;
    }
#define BIND(name) vk.name = (PFN_vk##name)find(vk.instance, "vk" #name);
    VULKAN_FUNCTIONS(BIND)
    BIND(GetPhysicalDeviceCooperativeMatrixPropertiesNV)
#undef BIND
    if (!vk.GetBufferDeviceAddress)
        snprintf(absence, sizeof absence, "its loader is older than version 1.2");
}

rn_status vulkan_load_driver(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return *absence ? ERROR_SET(RN_ERROR_NO_DEVICE, "Vulkan is not available: %s", absence) : RN_OK;
}
