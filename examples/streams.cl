/* One kernel for each form of stream; streams.c runs them. */

/* Each element of the output comes from the same element of the input. */
kernel void to_float(uchar4 pixel<>, out float grey<>) {
    grey = dot(convert_float3(pixel.xyz), (float3)(0.299f, 0.587f, 0.114f));
}

/* A result that is smaller than the input takes one block for each element. */
reduce void sum(float a<>, reduce float total<>) {
    total += a;
}

/* A kernel that gives a value is for other kernels. Gathers clamp, so edges need no care. */
kernel float around(float image[][], int2 step) {
    return image[instance().xy + step] + image[instance().xy - step];
}

kernel void sharpen(float image[][], out float sharp<>) {
    sharp = 5 * image[instance().xy] - around(image, (int2)(1, 0)) - around(image, (int2)(0, 1));
}

/* The smaller stream `block_sum` is repeated to fit the output. */
kernel void ink(float grey<>, float block_sum<>, float block_pixels, out uchar4 pixel<>) {
    pixel = grey < 0.9f * block_sum / block_pixels ? (uchar4)(0, 0, 0, 255) : (uchar4)255;
}
