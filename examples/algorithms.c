/* Estimates pi from ten million random points, and keeps those near the circle. The others are
 * never stored: the map runs inside the count and the select. */
#include <inttypes.h>
#include <runnel/runnel.h>
#include <stdio.h>

static const char source[] = "float random(uint x) {\n"
                             "    x = (x ^ x >> 16) * 0x7feb352d;\n"
                             "    x = (x ^ x >> 15) * 0x846ca68b;\n"
                             "    return (x ^ x >> 16) * 0x1p-32f;\n"
                             "}\n";

static rn_status run(rn_device *device, rn_vector *near) {
    const uint64_t count = 10000000;
    const rn_input points =
        RN_MAP(rn_input_indices(device, count), "(float2)(random(2 * i), random(2 * i + 1))");
    uint64_t inside = 0, near_count = 0;
    float first[2] = {0};
    rn_status status = RN_COUNT(points, "dot(x, x) < 1", &inside, .source = source);
    if (status == RN_OK)
        status = RN_SELECT(points, "fabs(dot(x, x) - 1) < 1e-4f", near, .source = source);
    if (status == RN_OK)
        status = rn_vector_size(NULL, near, &near_count);
    if (status == RN_OK)
        status = rn_vector_read(NULL, near, 0, 1, first);
    if (status == RN_OK)
        printf("pi is about %.3f; %" PRIu64 " points are near the circle, first (%.4f, %.4f)\n",
               4 * (double)inside / (double)count, near_count, first[0], first[1]);
    return status;
}

int main(void) {
    rn_device *device = NULL;
    rn_vector *near = NULL;
    const bool has_failed =
        rn_device_open(NULL, &device) ||
        rn_vector_create(device, &(rn_buffer_desc){RN_F32, .components = 2}, &near) ||
        run(device, near);
    if (has_failed)
        fprintf(stderr, "%s\n", rn_error_message());
    rn_vector_release(near);
    rn_device_release(device);
    return has_failed;
}
