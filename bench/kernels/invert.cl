// The negative of a byte image, indexed from the group and the item in it, as CUDA code is.
__kernel void invert(__global const uchar *image, __global uchar *result, int width, int height) {
    int x = get_group_id(0) * get_local_size(0) + get_local_id(0);
    int y = get_group_id(1) * get_local_size(1) + get_local_id(1);
    if (x < width && y < height)
        result[y * width + x] = 255 - image[y * width + x];
}
