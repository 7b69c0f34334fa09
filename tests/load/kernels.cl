/* Kernels for the tests under load. */

kernel void count_up(global uint *values, uint step) {
    values[get_global_id(0)] += step;
}

kernel void twice(uint a<>, out uint b<>) {
    b = 2 * a;
}

reduce void sum(uint a<>, reduce uint total<>) {
    total += a;
}

kernel void first_channels(read_only image2d_t image, global uint *to) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    to[at.y * get_image_width(image) + at.x] = read_imageui(image, at).x;
}

kernel void mark_far_apart(global uchar *bytes, ulong step) {
    bytes[get_global_id(0) * step] += get_global_id(0) + 1;
}
