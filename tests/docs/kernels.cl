// The manual's kernels, and those that its C fragments take for granted.
#include "matrices.md/multiplying-matrices.2"
#include "packed.md/a-uchar8-add"
#include "streams.md/kernels-that-call-kernels"
#include "streams.md/stream-kernels"
#include "textures.md/textures"

kernel void call_around(float image[][], out float result<>) {
    result = around(image, (int2)(1, 0));
}

kernel void saxpy(float a, global const float *x, global float *y) {
    y[get_global_id(0)] += a * x[get_global_id(0)];
}

kernel void transpose(global const float *from, global float *to, local float *held) {
    size_t x = get_local_id(0), y = get_local_id(1);
    held[y * 17 + x] = from[get_global_id(1) * get_global_size(0) + get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    to[(get_group_id(0) * 16 + y) * get_global_size(1) + get_group_id(1) * 16 + x] = held[x * 17 + y];
}

kernel void invert(uchar image<>, out uchar result<>) {
    result = ~image;
}

kernel void count_up(global const int *now, global int *next) {
    next[get_global_linear_id()] = now[get_global_linear_id()] + 1;
}
