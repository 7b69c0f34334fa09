// The 3x3 median of a byte image, with clamped edges.
static int middle(int a, int b, int c) {
    return max(min(a, b), min(max(a, b), c));
}

__kernel void median(__global const uchar *image, __global uchar *result, int width, int height) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    int low = 0, high = 255, middles[3];
    for (int k = 0; k < 3; k++) {
        int row = clamp(y + k - 1, 0, height - 1) * width;
        int a = image[row + max(x - 1, 0)], b = image[row + x];
        int c = image[row + min(x + 1, width - 1)];
        low = max(low, min(min(a, b), c));
        high = min(high, max(max(a, b), c));
        middles[k] = middle(a, b, c);
    }
    result[y * width + x] = middle(low, middle(middles[0], middles[1], middles[2]), high);
}
