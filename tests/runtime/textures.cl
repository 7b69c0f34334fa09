/* Kernels for the texture tests. SHAPE is an rn_texture_shape. */

kernel void describe(read_only image3d_t deep, write_only image1d_array_t layered, sampler_t unused,
                     global int *to) {
    vstore3(get_image_dim(deep).xyz, 0, to);
    to[3] = get_image_array_size(layered);
    to[4] = get_image_channel_order(deep) == CLK_RG;
    to[5] = get_image_channel_data_type(deep) == CLK_HALF_FLOAT;
    to[6] = get_image_channel_order(layered) == CLK_LUMINANCE;
    to[7] = get_image_channel_data_type(layered) == CLK_UNORM_INT8;
}

/* Both read the texel at (x - 1, y + 1); the second through the filter, at the texel's centre. */
constant sampler_t smooth = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

kernel void shift(read_only image2d_t from, write_only image2d_t to) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(to, at, read_imagef(from, smooth, at + (int2)(-1, 1)));
}

kernel void shift_smoothly(read_only image2d_t from, write_only image2d_t to) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(to, at, read_imagef(from, smooth, convert_float2(at) + (float2)(-0.5f, 1.5f)));
}

#if SHAPE == 0
#define IMAGE image2d_t
#define AXES xy
#elif SHAPE == 1
#define IMAGE image1d_t
#define AXES x
#elif SHAPE == 3
#define IMAGE image1d_array_t
#define AXES xy
#elif SHAPE == 4
#define IMAGE image2d_array_t
#define AXES xyzw
#else
#define IMAGE image3d_t
#define AXES xyzw
#endif

/* As texel_class in texel_model.h. */
#define READ(class, ...)                                                                           \
    (class == 0   ? as_uint4(read_imagef(__VA_ARGS__))                                             \
     : class == 1 ? as_uint4(read_imagei(__VA_ARGS__))                                             \
                  : read_imageui(__VA_ARGS__))

#define READ_PARAMS                                                                                \
    read_only IMAGE image, sampler_t sampler, int class, int is_integer, global const float4 *at,  \
        global uint4 *colors

void read_one(READ_PARAMS) {
    size_t i = get_global_id(0);
    colors[i] = is_integer ? READ(class, image, sampler, convert_int4(at[i]).AXES)
                           : READ(class, image, sampler, at[i].AXES);
}

#define WRITE_PARAMS                                                                               \
    write_only IMAGE image, int class, global const int4 *at, global const uint4 *colors

void write_one(WRITE_PARAMS) {
    size_t i = get_global_id(0);
    if (class == 0)
        write_imagef(image, at[i].AXES, as_float4(colors[i]));
    else if (class == 1)
        write_imagei(image, at[i].AXES, as_int4(colors[i]));
    else
        write_imageui(image, at[i].AXES, colors[i]);
}

/* Variants know only a kernel's first 16 textures and samplers, so with these in front one compile
 * serves every format. */
#define FOUR(name) sampler_t name##0, sampler_t name##1, sampler_t name##2, sampler_t name##3
#define SIXTEEN FOUR(a), FOUR(b), FOUR(c), FOUR(d)

kernel void read_any(SIXTEEN, READ_PARAMS) {
    read_one(image, sampler, class, is_integer, at, colors);
}

kernel void read_known(READ_PARAMS) {
    read_one(image, sampler, class, is_integer, at, colors);
}

kernel void write_any(SIXTEEN, WRITE_PARAMS) {
    write_one(image, class, at, colors);
}

kernel void write_known(WRITE_PARAMS) {
    write_one(image, class, at, colors);
}
