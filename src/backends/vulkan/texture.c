/* Linear filtering in hardware. A texture stays a buffer; an image with linear tiling lies over the
 * same memory, which Vulkan then keeps consistent. Its handles are places in the device's one table
 * of sampled images, a place for each edge. A texture that the driver would lay out otherwise, or
 * that finds the table full, gets no handles. */
#include "backends/vulkan/texture.h"

#include "backends/vulkan/vulkan.h"

static const VkFormat FORMATS[] = {
    [1] = VK_FORMAT_R8_UNORM, [2] = VK_FORMAT_R8G8_UNORM, [4] = VK_FORMAT_R8G8B8A8_UNORM};
static const VkDescriptorType TYPE = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
static const VkImageSubresourceRange WHOLE_IMAGE = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};

/* The table. */

static rn_status create_samplers(VkDevice device, texture_table *table) {
    static const VkSamplerAddressMode modes[HANDLE_COUNT] = {
        [HANDLE_CLAMP] = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
        [HANDLE_BORDER] = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER,
        [HANDLE_REPEAT] = VK_SAMPLER_ADDRESS_MODE_REPEAT};
    for (int i = 0; i < HANDLE_COUNT; i++) {
        const VkSamplerCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                          .magFilter = VK_FILTER_LINEAR,
                                          .minFilter = VK_FILTER_LINEAR,
                                          .addressModeU = modes[i],
                                          .addressModeV = modes[i],
                                          .addressModeW = modes[i],
                                          .borderColor = VK_BORDER_COLOR_FLOAT_TRANSPARENT_BLACK,
                                          .unnormalizedCoordinates = i != HANDLE_REPEAT};
        TRY(vulkan_status(vk.CreateSampler(device, &info, NULL, &table->samplers[i]),
                          "create a sampler"));
    }
    return RN_OK;
}

rn_status texture_table_create(VkDevice device, texture_table *table) {
    const char *action = "create the table of textures";
    const VkDescriptorSetLayoutBindingFlagsCreateInfo flags = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO,
        .bindingCount = 1,
        .pBindingFlags =
            &(VkDescriptorBindingFlags){VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT |
                                        VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT |
                                        VK_DESCRIPTOR_BINDING_UPDATE_UNUSED_WHILE_PENDING_BIT}};
    const VkDescriptorSetLayoutCreateInfo layout = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .pNext = &flags,
        .flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT,
        .bindingCount = 1,
        .pBindings = &(VkDescriptorSetLayoutBinding){0, TYPE, TEXTURE_TABLE_HANDLES,
                                                     VK_SHADER_STAGE_COMPUTE_BIT, NULL}};
    TRY(vulkan_status(vk.CreateDescriptorSetLayout(device, &layout, NULL, &table->layout), action));
    const VkDescriptorPoolCreateInfo pool = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
        .flags = VK_DESCRIPTOR_POOL_CREATE_UPDATE_AFTER_BIND_BIT,
        .maxSets = 1,
        .poolSizeCount = 1,
        .pPoolSizes = &(VkDescriptorPoolSize){TYPE, TEXTURE_TABLE_HANDLES}};
    TRY(vulkan_status(vk.CreateDescriptorPool(device, &pool, NULL, &table->pool), action));
    const VkDescriptorSetAllocateInfo set = {.sType =
                                                 VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                             .descriptorPool = table->pool,
                                             .descriptorSetCount = 1,
                                             .pSetLayouts = &table->layout};
    TRY(vulkan_status(vk.AllocateDescriptorSets(device, &set, &table->set), action));
    return create_samplers(device, table);
}

void texture_table_destroy(VkDevice device, texture_table *table) {
    for (int i = 0; i < HANDLE_COUNT; i++)
        vk.DestroySampler(device, table->samplers[i], NULL);
    vk.DestroyDescriptorPool(device, table->pool, NULL);
    vk.DestroyDescriptorSetLayout(device, table->layout, NULL);
}

/* False if the table is full. */
static bool enter(vulkan_device *self, texture_image entry, kernel_texture *texture) {
    texture_table *table = &self->textures;
    uint32_t row = 0;
    pthread_mutex_lock(&table->lock);
    while (row < TEXTURE_TABLE_IMAGES && table->images[row].image)
        row++;
    if (row < TEXTURE_TABLE_IMAGES) {
        VkDescriptorImageInfo places[HANDLE_COUNT];
        for (uint32_t i = 0; i < HANDLE_COUNT; i++) {
            places[i] =
                (VkDescriptorImageInfo){table->samplers[i], entry.view, VK_IMAGE_LAYOUT_GENERAL};
            texture->handles[i] = row * HANDLE_COUNT + i;
        }
        const VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                            .dstSet = table->set,
                                            .dstArrayElement = row * HANDLE_COUNT,
                                            .descriptorCount = HANDLE_COUNT,
                                            .descriptorType = TYPE,
                                            .pImageInfo = places};
        vk.UpdateDescriptorSets(self->handle, 1, &write, 0, NULL);
        table->images[row] = entry;
        texture->format |= 1U << FORMAT_HAS_HANDLES;
    }
    pthread_mutex_unlock(&table->lock);
    return row < TEXTURE_TABLE_IMAGES;
}

/* Images. */

static bool can_filter(const vulkan_device *self, const rn_texture_info *info) {
    if (!self->textures.set || !backend_suits_filter_hardware(info))
        return false;
    const VkFormat format = FORMATS[info->texel_bytes];
    VkFormatProperties uses;
    VkImageFormatProperties limits;
    vk.GetPhysicalDeviceFormatProperties(self->adapter.handle, format, &uses);
    return uses.linearTilingFeatures & VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT &&
           vk.GetPhysicalDeviceImageFormatProperties(
               self->adapter.handle, format, VK_IMAGE_TYPE_2D, VK_IMAGE_TILING_LINEAR,
               VK_IMAGE_USAGE_SAMPLED_BIT, 0, &limits) == VK_SUCCESS &&
           info->extent[0] <= limits.maxExtent.width && info->extent[1] <= limits.maxExtent.height;
}

/* Null if the hardware cannot filter such a texture. */
static VkImage create_image(const vulkan_device *self, const rn_texture_info *info,
                            VkSubresourceLayout *layout) {
    if (!can_filter(self, info))
        return VK_NULL_HANDLE;
    const VkImageCreateInfo wanted = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = FORMATS[info->texel_bytes],
        .extent = {(uint32_t)info->extent[0], (uint32_t)info->extent[1], 1},
        .mipLevels = 1,
        .arrayLayers = 1,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .tiling = VK_IMAGE_TILING_LINEAR,
        .usage = VK_IMAGE_USAGE_SAMPLED_BIT,
        .initialLayout = VK_IMAGE_LAYOUT_PREINITIALIZED};
    VkImage image = VK_NULL_HANDLE;
    if (vk.CreateImage(self->handle, &wanted, NULL, &image) != VK_SUCCESS)
        return VK_NULL_HANDLE;
    vk.GetImageSubresourceLayout(self->handle, image,
                                 &(VkImageSubresource){VK_IMAGE_ASPECT_COLOR_BIT, 0, 0}, layout);
    return image;
}

static void destroy_image(const vulkan_device *self, texture_image entry) {
    vk.DestroyImageView(self->handle, entry.view, NULL);
    vk.DestroyImage(self->handle, entry.image, NULL);
}

size_t vulkan_texture_row_bytes(backend_device *device, const rn_texture_info *info) {
    VkSubresourceLayout layout = {0};
    destroy_image(vulkan_device_of(device),
                  (texture_image){.image = create_image(vulkan_device_of(device), info, &layout)});
    return layout.rowPitch;
}

static bool lay_over(const vulkan_device *self, VkImage image, const vulkan_block *block,
                     uint64_t address) {
    const uint64_t offset = address - block->address;
    VkMemoryRequirements needs;
    vk.GetImageMemoryRequirements(self->handle, image, &needs);
    return needs.memoryTypeBits >> block->memory_type & 1 && offset % needs.alignment == 0 &&
           offset + needs.size <= block->size_bytes &&
           vk.BindImageMemory(self->handle, image, block->memory, offset) == VK_SUCCESS;
}

static bool create_view(const vulkan_device *self, const rn_texture_info *info,
                        texture_image *entry) {
    const VkImageViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                        .image = entry->image,
                                        .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                        .format = FORMATS[info->texel_bytes],
                                        .subresourceRange = WHOLE_IMAGE};
    return vk.CreateImageView(self->handle, &view, NULL, &entry->view) == VK_SUCCESS;
}

/* Leaving the preinitialised layout keeps the texels. */
static rn_status make_general(vulkan_stream *stream, VkImage image) {
    const VkImageMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                          .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                          .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT |
                                                           VK_ACCESS_MEMORY_WRITE_BIT,
                                          .oldLayout = VK_IMAGE_LAYOUT_PREINITIALIZED,
                                          .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                          .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                          .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                          .image = image,
                                          .subresourceRange = WHOLE_IMAGE};
    stream_command command;
    _Atomic uint64_t serial = 0;
    stream_enter(stream);
    if (stream_begin(stream, &(hazard_set){0}, 0, &command))
        vk.CmdPipelineBarrier(command.commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                              VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
    return stream_leave(stream, &serial);
}

rn_status vulkan_bind_texture(backend_device *device, const rn_texture_info *info,
                              const backend_memory *memory, kernel_texture *texture) {
    vulkan_device *self = vulkan_device_of(device);
    VkSubresourceLayout layout = {0};
    texture_image entry = {.image = create_image(self, info, &layout)};
    if (entry.image && !layout.offset && layout.rowPitch == texture->row_bytes &&
        lay_over(self, entry.image, heap_block_of(memory), texture->address) &&
        create_view(self, info, &entry) && enter(self, entry, texture))
        return make_general(&self->stream, entry.image);
    destroy_image(self, entry);
    return RN_OK;
}

void vulkan_unbind_texture(backend_device *device, kernel_texture *texture) {
    vulkan_device *self = vulkan_device_of(device);
    if (!(texture->format >> FORMAT_HAS_HANDLES & 1))
        return;
    stream_wait_all(&self->stream);
    texture_image *entry = &self->textures.images[texture->handles[0] / HANDLE_COUNT];
    pthread_mutex_lock(&self->textures.lock);
    destroy_image(self, *entry);
    *entry = (texture_image){0};
    pthread_mutex_unlock(&self->textures.lock);
}
