// Turns a picture into a cartoon: flatten its colours, find its edges, and ink them in.
// `flatten` and `outline` are plain OpenCL C; `luma` and `ink` are stream kernels.

#define RADIUS 3

// A bilateral filter: a blur in which neighbours of another colour count for little.
kernel void flatten(global const uchar4 *image, global uchar4 *result, int width, int height) {
    int x = get_global_id(0), y = get_global_id(1);
    float4 centre = convert_float4(image[y * width + x]);
    float4 sum = 0.0f;
    float weights = 0.0f;
    for (int dy = -RADIUS; dy <= RADIUS; dy++) {
        for (int dx = -RADIUS; dx <= RADIUS; dx++) {
            int row = clamp(y + dy, 0, height - 1), column = clamp(x + dx, 0, width - 1);
            float4 other = convert_float4(image[row * width + column]);
            float4 change = other - centre;
            float weight = exp(-dot(change, change) / 3000.0f - (dx * dx + dy * dy) / 18.0f);
            sum += weight * other;
            weights += weight;
        }
    }
    result[y * width + x] = convert_uchar4_sat_rte(sum / weights);
}

kernel void luma(uchar4 pixel<>, out uchar grey<>) {
    grey = (77 * pixel.x + 150 * pixel.y + 29 * pixel.z) >> 8;
}

// Sobel's gradient.
kernel void outline(global const uchar *grey, global uchar *edges, int width, int height) {
    int x = get_global_id(0), y = get_global_id(1);
    int left = max(x - 1, 0), right = min(x + 1, width - 1);
    global const uchar *above = grey + max(y - 1, 0) * width;
    global const uchar *row = grey + y * width;
    global const uchar *below = grey + min(y + 1, height - 1) * width;
    int gx = above[right] + 2 * row[right] + below[right] - above[left] - 2 * row[left] - below[left];
    int gy = below[left] + 2 * below[x] + below[right] - above[left] - 2 * above[x] - above[right];
    edges[y * width + x] = convert_uchar_sat(sqrt((float)(gx * gx + gy * gy)));
}

// Keeps each hue but only a few levels of brightness, and darkens the edges.
kernel void ink(uchar4 pixel<>, uchar grey<>, uchar edge<>, float levels, out uchar4 result<>) {
    float brightness = grey + 1.0f, band = 256.0f / levels;
    float gain = (floor(grey / band) + 0.6f) * band / (brightness + 4.0f);
    float paper = 1.0f - 0.9f * smoothstep(50.0f, 150.0f, (float)edge);
    result = convert_uchar4_sat_rte(convert_float4(pixel) * (gain * paper));
    result.w = pixel.w;
}
