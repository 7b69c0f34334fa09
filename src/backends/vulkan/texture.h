/* The device's table of sampled images, which shaders have as set 1. */
#ifndef RUNNEL_BACKENDS_VULKAN_TEXTURE_H
#define RUNNEL_BACKENDS_VULKAN_TEXTURE_H

#include "backends/vulkan/driver.h"
#include "builtins/texture_format.h"

#include <pthread.h>

enum {
    TEXTURE_TABLE_IMAGES = 4096,
    TEXTURE_TABLE_HANDLES = TEXTURE_TABLE_IMAGES * HANDLE_COUNT,
};

typedef struct texture_image {
    VkImage image;
    VkImageView view;
} texture_image;

/* Without a `set`, the device filters nothing. */
typedef struct texture_table {
    VkDescriptorSetLayout layout;
    VkDescriptorPool pool;
    VkDescriptorSet set;
    VkSampler samplers[HANDLE_COUNT];
    pthread_mutex_t lock; /* guards the images, and changes to the set */
    texture_image images[TEXTURE_TABLE_IMAGES];
} texture_table;

/* `lock` is ready. A table that fails halfway can be destroyed. */
rn_status texture_table_create(VkDevice device, texture_table *table);
void texture_table_destroy(VkDevice device, texture_table *table);

#endif
