// Sharpens an image of interleaved RGB bytes; the border is copied.
__kernel void rgb_sharpen(__global const uchar *image, __global uchar *result, int width,
                          int height) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    int pitch = 3 * width, inside = x > 0 && y > 0 && x < width - 1 && y < height - 1;
    for (int channel = 0; channel < 3; channel++) {
        int i = y * pitch + 3 * x + channel, value = image[i];
        if (inside)
            value = 5 * value - image[i - 3] - image[i + 3] - image[i - pitch] - image[i + pitch];
        result[i] = clamp(value, 0, 255);
    }
}
