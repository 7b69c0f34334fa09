/* Kernels for textures that are shared with OpenGL. */

constant sampler_t bordered = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
constant sampler_t smooth = CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR;

/* 0: floats, 1: signed integers, 2: unsigned ones. */
#define READ(class, ...)                                                                           \
    (class == 0   ? as_uint4(read_imagef(__VA_ARGS__))                                             \
     : class == 1 ? as_uint4(read_imagei(__VA_ARGS__))                                             \
                  : read_imageui(__VA_ARGS__))

#define PARAMS                                                                                     \
    read_only image2d_t from, write_only image2d_t to, int class, global const uint4 *colors,      \
        global uint4 *seen

/* The items reach one texel past each edge, and a third of them write nothing. */
void exchange(PARAMS) {
    int2 at = (int2)(get_global_id(0), get_global_id(1)) - 1;
    size_t i = get_global_id(1) * get_global_size(0) + get_global_id(0);
    seen[2 * i] = READ(class, from, bordered, at);
    seen[2 * i + 1] = READ(class, from, smooth, convert_float2(at) + (float2)(0.25f, 0.75f));
    if (i % 3 == 0)
        return;
    if (class == 0)
        write_imagef(to, at, as_float4(colors[i]));
    else if (class == 1)
        write_imagei(to, at, as_int4(colors[i]));
    else
        write_imageui(to, at, colors[i]);
}

kernel void exchange_known(PARAMS) {
    exchange(from, to, class, colors, seen);
}

/* Variants know only a kernel's first 16 textures and samplers. */
#define FOUR(name) sampler_t name##0, sampler_t name##1, sampler_t name##2, sampler_t name##3

kernel void exchange_any(FOUR(a), FOUR(b), FOUR(c), FOUR(d), PARAMS) {
    exchange(from, to, class, colors, seen);
}

kernel void invert(read_only image2d_t from, write_only image2d_t to) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(to, at, 1.0f - read_imagef(from, at));
}

/* One more than there are slots, on either side. */
kernel void reverse_five(read_only image2d_t a, read_only image2d_t b, read_only image2d_t c,
                         read_only image2d_t d, read_only image2d_t e, write_only image2d_t v,
                         write_only image2d_t w, write_only image2d_t x, write_only image2d_t y,
                         write_only image2d_t z) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(v, at, read_imagef(e, at));
    write_imagef(w, at, read_imagef(d, at));
    write_imagef(x, at, read_imagef(c, at));
    write_imagef(y, at, read_imagef(b, at));
    write_imagef(z, at, read_imagef(a, at));
}

/* A large launch of this would take four items a thread, if it wrote a buffer. */
kernel void paint_odd(global const uint *pixels, write_only image2d_t to) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    uint pixel = pixels[at.y * get_image_width(to) + at.x];
    if (pixel & 1)
        write_imagef(to, at, convert_float4(as_uchar4(pixel)) / 255.0f);
}

kernel void unpack(read_only image2d_t from, out uchar4 pixel<>) {
    pixel = convert_uchar4_rte(read_imagef(from, instance().xy) * 255.0f);
}
