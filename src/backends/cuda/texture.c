/* Texture objects over a texture's own memory, for linear filtering in hardware. */
#include "backends/cuda/cuda.h"
#include "builtins/texture_format.h"

static bool suits_hardware(const cuda_device *device, const rn_texture_info *info,
                           const kernel_texture *texture) {
    return backend_suits_filter_hardware(info) &&
           texture->address % cuda_attribute(device, CUDA_TEXTURE_ALIGNMENT) == 0 &&
           texture->row_bytes % cuda_attribute(device, CUDA_TEXTURE_PITCH_ALIGNMENT) == 0 &&
           texture->row_bytes >= info->extent[0] * info->texel_bytes &&
           texture->row_bytes <= cuda_attribute(device, CUDA_MAX_TEXTURE_PITCH);
}

static int create_objects(const rn_texture_info *info, kernel_texture *texture) {
    static const cuda_address_mode modes[] = {[HANDLE_CLAMP] = CUDA_ADDRESS_CLAMP,
                                              [HANDLE_BORDER] = CUDA_ADDRESS_BORDER,
                                              [HANDLE_REPEAT] = CUDA_ADDRESS_WRAP};
    const cuda_pitched_resource resource = {.type = CUDA_RESOURCE_PITCH_2D,
                                            .address = texture->address,
                                            .format = CUDA_FORMAT_U8,
                                            .channels = info->texel_bytes,
                                            .width = info->extent[0],
                                            .height = info->extent[1],
                                            .row_bytes = texture->row_bytes};
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        const cuda_sampling sampling = {.modes = {modes[i], modes[i], modes[i]},
                                        .filter = CUDA_FILTER_LINEAR,
                                        .flags =
                                            i == HANDLE_REPEAT ? CUDA_NORMALIZED_COORDINATES : 0};
        uint64_t handle = 0;
        const int result = cuda.cuTexObjectCreate(&handle, &resource, &sampling, NULL);
        if (result)
            return result;
        texture->handles[i] = handle;
    }
    texture->format |= 1U << FORMAT_HAS_HANDLES;
    return 0;
}

rn_status cuda_bind_texture(backend_device *device, const rn_texture_info *info,
                            const backend_memory *memory, kernel_texture *texture) {
    (void)memory;
    if (!suits_hardware(cuda_device_of(device), info, texture))
        return RN_OK;
    return CUDA_CALL(device, "create a texture object", create_objects(info, texture));
}

void cuda_unbind_texture(backend_device *device, kernel_texture *texture) {
    if (!texture->handles[0] || !cuda_enter(device))
        return;
    cuda.cuCtxSynchronize();
    for (size_t i = 0; i < COUNT_OF(texture->handles) && texture->handles[i]; i++)
        cuda.cuTexObjectDestroy(texture->handles[i]);
    cuda_leave(0, NULL);
}
