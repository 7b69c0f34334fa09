/* Times masks, packets and .rnl on RUNNEL_DEVICE:  bench_images [SIDE]
 * Every picture is encoded and decoded, and must come back as it was. */
#include "cases.h"
#include "timing.h"

#include <stdio.h>
#include <stdlib.h>

static rn_device *device;
static rn_buffer *report;

static rn_status encode_masks(const void *desc) {
    return rn_masks_encode(desc, NULL);
}

static rn_status decode_masks(const void *desc) {
    return rn_masks_decode(desc);
}

static rn_status encode_packets(const void *desc) {
    return rn_packets_encode(desc, NULL);
}

static rn_status decode_packets(const void *desc) {
    return rn_packets_decode(desc);
}

static rn_status encode_rnl(const void *desc) {
    return rn_rnl_encode(desc, NULL);
}

static rn_status decode_rnl(const void *desc) {
    return rn_rnl_decode(desc);
}

static rn_buffer *bytes_buffer(size_t size_bytes, const void *data) {
    return new_buffer(device, (rn_buffer_desc){.extent = {size_bytes}, .data = data});
}

/* Prints the rate in decoded bytes. Gives the size of the output. */
static size_t print_rate(const char *what, timed_work *work, const void *desc, size_t size_bytes) {
    const double ms = median_ms(device, work, desc);
    size_t size;
    must(rn_rle_report_read(NULL, report, &size));
    printf("  %s %.3f ms, %.1f GB/s", what, ms, (double)size_bytes / 1e6 / ms);
    return size;
}

static void print_decoding(const char *what, timed_work *work, const void *desc, rn_buffer *output,
                           const void *expected) {
    const size_t size_bytes = rn_buffer_describe(output)->size_bytes;
    must(rn_buffer_fill(NULL, output, 0, size_bytes, "x", 1));
    print_rate(what, work, desc, size_bytes);
    require_contents(output, expected, size_bytes);
}

/* An ellipse in each mask. */
static void time_masks(size_t width, size_t height, size_t count) {
    const size_t size_bytes = width * height * count;
    unsigned char *pixels = host_bytes(size_bytes), *at = pixels;
    for (uint32_t mask = 0; mask < count; mask++)
        for (size_t y = 0; y < height; y++)
            for (size_t x = 0; x < width; x++) {
                const float dx = (float)x / (float)width - (float)(scramble(mask + 1) % 100) / 100;
                const float dy = (float)y / (float)height - 0.5F;
                *at++ = dx * dx + dy * dy < 0.06F;
            }
    rn_masks_desc desc = {
        new_buffer(device,
                   (rn_buffer_desc){RN_U8, .extent = {width, height, count}, .data = pixels}),
        .runs = bytes_buffer(8 * (width + 1) * count, NULL),
        .offsets = bytes_buffer((count + 1) * sizeof(uint64_t), NULL), .report = report};
    printf("%zu masks of %zu x %zu:", count, width, height);
    print_rate("encode", encode_masks, &desc, size_bytes);
    print_decoding("decode", decode_masks, &desc, desc.masks, pixels);
    printf("\n");
    rn_buffer_release(desc.masks);
    rn_buffer_release(desc.runs);
    rn_buffer_release(desc.offsets);
    free(pixels);
}

static void time_packets(rn_buffer *image, const void *pixels, size_t side, uint32_t pixel_bytes) {
    rn_packets_desc desc = {image,
                            .format = pixel_bytes == 1 ? RN_PACKETS_PACKBITS : RN_PACKETS_TGA,
                            .element_bytes = pixel_bytes,
                            .element_count = side * side,
                            .row_elements = side,
                            .offsets = bytes_buffer((side + 1) * sizeof(uint64_t), NULL),
                            .report = report};
    rn_buffer *offsets = desc.offsets, *room = bytes_buffer(rn_packets_bound(&desc), NULL);
    desc.packets = room;
    printf("  %-8s", pixel_bytes == 1 ? "PackBits" : "TGA");
    const size_t size_bytes =
        print_rate("encode", encode_packets, &desc, side * side * pixel_bytes);
    must(rn_buffer_slice(room, 0, size_bytes, &desc.packets));
    print_decoding("decode", decode_packets, &desc, image, pixels);
    desc.offsets = NULL;
    print_decoding("without a table", decode_packets, &desc, image, pixels);
    printf("\n");
    rn_buffer_release(desc.packets);
    rn_buffer_release(room);
    rn_buffer_release(offsets);
}

static void time_rnl(rn_buffer *image, const void *pixels, size_t side, uint32_t pixel_bytes) {
    const rn_rnl_header header = {(uint32_t)side, (uint32_t)side, RN_U8, .channels = pixel_bytes};
    const rn_rnl_desc desc = {image, .file = bytes_buffer(rn_rnl_bound(&header), NULL),
                              .header = &header, .report = report};
    printf("  %-8s", ".rnl");
    print_rate("encode", encode_rnl, &desc, side * side * pixel_bytes);
    print_decoding("decode", decode_rnl, &desc, image, pixels);
    printf("\n");
    rn_buffer_release(desc.file);
}

static void time_image(size_t side, uint32_t pixel_bytes, uint32_t mean) {
    unsigned char *values = host_bytes(side * side * pixel_bytes);
    unsigned char *pixels = host_bytes(side * side * pixel_bytes), *at = pixels;
    uint32_t *counts = host_bytes(side * side * sizeof *counts);
    const size_t runs = make_runs(side * side, mean, pixel_bytes, values, counts);
    for (size_t run = 0; run < runs; run++)
        for (size_t k = 0; k < counts[run] * pixel_bytes; k++)
            *at++ = values[run * pixel_bytes + k % pixel_bytes];
    rn_buffer *image = bytes_buffer(side * side * pixel_bytes, pixels);
    printf("%zu x %zu pixels of %u bytes, mean run %u:\n", side, side, pixel_bytes, mean);
    time_packets(image, pixels, side, pixel_bytes);
    time_rnl(image, pixels, side, pixel_bytes);
    rn_buffer_release(image);
    free(values);
    free(pixels);
    free(counts);
}

int main(int argc, char **argv) {
    const size_t side = argc > 1 ? strtoul(argv[1], NULL, 10) : 4096;
    static const uint32_t means[] = {1, 4, 100}, pixel_sizes[] = {1, 3, 4};
    must(rn_device_open(NULL, &device));
    report = bytes_buffer(RN_RLE_REPORT_BYTES, NULL);
    printf("%s\n", rn_device_describe(device)->model);
    time_masks(640, 480, 8);
    time_masks(640, 480, side / 16);
    time_masks(333, 500, side / 16);
    time_masks(28, 28, side);
    time_masks(side, side, 1);
    for (size_t i = 0; i < sizeof pixel_sizes / sizeof *pixel_sizes; i++)
        for (size_t k = 0; k < sizeof means / sizeof *means; k++)
            time_image(side, pixel_sizes[i], means[k]);
    rn_buffer_release(report);
    rn_device_release(device);
    return 0;
}
