/* A kernel for each kind of parameter and of launch. */
#include <bodies.h>

kernel void move(global body *bodies, body like, float3 by, half scale, uchar new) {
    body moved = like;
    moved.position = bodies[get_global_id(0)].position * scale + by;
    moved.state.flags[1].y += new + EXTRA;
    moved.tight.second += moved.late;
    bodies[get_global_id(0)] = moved;
}

kernel void reverse(global const int *from, global int *to, local int *tile) {
    tile[get_local_id(0)] = from[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    to[get_global_id(0)] = tile[get_local_size(0) - 1 - get_local_id(0)];
}

kernel void sample(read_only image2d_t image, sampler_t sampler, global float *red) {
    *red = read_imagef(image, sampler, (int2)(1, 0)).x;
}

kernel void add(int a<>, int b<>, out int sum<>) {
    sum = a + b;
}

reduce void total(int a<>, reduce int sum<>) {
    sum += a;
}
