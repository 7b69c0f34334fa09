/* Turns a photograph into black and white with stream kernels alone: a gather sharpens it, a
 * reduction sums its blocks, and each pixel is then compared with its block's mean. Sub-streams
 * leave a margin of the photograph around the result.
 * Usage, from the top of the source tree: runnel-streams IMAGE OUTPUT */
#include "fail.h"
#include "files/formats.h"
#include "files/output.h"

#include <runnel/runnel.h>
#include <stdlib.h>

enum {
    BLOCK_SIDE = 16
};

static rn_kernel *find(rn_program *program, const char *name) {
    rn_kernel *kernel = NULL;
    check(rn_program_find_kernel(program, name, &kernel));
    return kernel;
}

static rn_buffer *create_floats(rn_device *device, size_t width, size_t height) {
    rn_buffer *buffer = NULL;
    check(rn_buffer_create(device, &(rn_buffer_desc){RN_F32, .extent = {width, height}}, &buffer));
    return buffer;
}

static void draw_in_ink(rn_device *device, rn_program *program, rn_buffer *image) {
    const size_t *extent = rn_buffer_describe(image)->extent;
    if (extent[0] < 3 * BLOCK_SIDE || extent[1] < 3 * BLOCK_SIDE)
        fail("the image needs at least %d pixels each way", 3 * BLOCK_SIDE);
    const size_t columns = extent[0] / BLOCK_SIDE - 2, rows = extent[1] / BLOCK_SIDE - 2;
    const rn_substream inner = {{BLOCK_SIDE, BLOCK_SIDE},
                                {columns * BLOCK_SIDE, rows * BLOCK_SIDE}};
    rn_buffer *grey = create_floats(device, inner.extent[0], inner.extent[1]);
    rn_buffer *sharp = create_floats(device, inner.extent[0], inner.extent[1]);
    rn_buffer *sums = create_floats(device, columns, rows);

    check(RN_RUN(find(program, "to_float"), rn_arg_substream(image, &inner), grey));
    check(RN_RUN(find(program, "sharpen"), grey, sharp));
    check(RN_RUN(find(program, "sum"), grey, sums));
    check(RN_RUN(find(program, "ink"), sharp, sums, BLOCK_SIDE * BLOCK_SIDE,
                 rn_arg_substream(image, &inner)));

    rn_buffer_release(grey);
    rn_buffer_release(sharp);
    rn_buffer_release(sums);
}

int main(int argc, char **argv) {
    if (argc != 3)
        fail("usage: runnel-streams IMAGE OUTPUT");
    array photo = file_read_array(argv[1]);
    if (!photo.is_image || photo.scalar != RN_U8)
        fail("%s is not an image of bytes", argv[1]);
    array pixels = array_as_rgba(&photo);
    const rn_buffer_desc desc = {
        RN_U8, 4, .extent = {pixels.shape.extent[1], pixels.shape.extent[0]}, .data = pixels.bytes};
    rn_device *device = NULL;
    rn_program *program = NULL;
    rn_buffer *image = NULL;
    check(rn_device_open(NULL, &device));
    check(rn_program_from_file(device, "examples/streams.cl", &program));
    check(rn_buffer_create(device, &desc, &image));
    draw_in_ink(device, program, image);
    check(rn_buffer_read(NULL, image, 0, pixels.size_bytes, pixels.bytes));
    file_write_array(argv[2], &pixels);
    output_commit();

    rn_buffer_release(image);
    rn_program_release(program);
    rn_device_release(device);
    free(pixels.bytes);
    free(photo.bytes);
}
