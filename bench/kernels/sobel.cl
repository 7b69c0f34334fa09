// Edge strength of a byte image; the border is left alone.
__kernel void sobel(__global const uchar *image, __global uchar *edges, int width, int height) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x < 1 || y < 1 || x >= width - 1 || y >= height - 1)
        return;
    int i = y * width + x, above = i - width, below = i + width;
    int gx = image[above + 1] + 2 * image[i + 1] + image[below + 1] - image[above - 1] -
             2 * image[i - 1] - image[below - 1];
    int gy = image[below - 1] + 2 * image[below] + image[below + 1] - image[above - 1] -
             2 * image[above] - image[above + 1];
    int strength = abs(gx) + abs(gy);
    edges[i] = min(strength / 4, 255);
}
