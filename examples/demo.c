/* `make demo`: turns an image into a cartoon on the best device, and times each kernel.
 * Usage, from the top of the source tree: runnel-demo OUTPUT.png [IMAGE] */
#include "fail.h"
#include "files/formats.h"
#include "files/output.h"
#include "stopwatch.h"

#include <runnel/runnel.h>
#include <stdlib.h>

enum {
    SCENE_WIDTH = 1280,
    SCENE_HEIGHT = 720,
    INK_LEVELS = 6,
    TIMED_LAUNCHES = 5,
};

typedef struct demo {
    rn_device *device;
    size_t width, height;
} demo;

static rn_buffer *create_image(const demo *self, uint32_t channels, const void *pixels) {
    rn_buffer_desc desc = {RN_U8, channels, .extent = {self->width, self->height}, .data = pixels};
    rn_buffer *image = NULL;
    check(rn_buffer_create(self->device, &desc, &image));
    return image;
}

/* The first launch compiles the kernel, or finds it in the cache. */
static void run_kernel(const demo *self, rn_program *program, const char *name,
                       const rn_arg *args) {
    rn_kernel *kernel = NULL;
    check(rn_program_find_kernel(program, name, &kernel));
    const rn_kernel_info *info = rn_kernel_describe(kernel);
    const rn_launch_desc *size = info->is_stream ? NULL : RN_GLOBAL(self->width, self->height);
    double seconds[1 + TIMED_LAUNCHES];
    for (size_t i = 0; i <= TIMED_LAUNCHES; i++) {
        double start = now_seconds();
        check(rn_kernel_launch(kernel, size, args, info->param_count));
        check(rn_queue_finish(rn_device_queue(self->device)));
        seconds[i] = now_seconds() - start;
    }
    double warm = median(seconds + 1, TIMED_LAUNCHES);
    printf("%-10s%14.1f%12.3f%14.0f\n", name, seconds[0] * 1e3, warm * 1e3,
           (double)(self->width * self->height) / warm * 1e-6);
}

static rn_buffer *render_scene(demo *self) {
    self->width = SCENE_WIDTH;
    self->height = SCENE_HEIGHT;
    rn_buffer *image = create_image(self, 4, NULL);
    rn_program *program = NULL;
    check(rn_program_from_file(self->device, "examples/scene.cl", &program));
    run_kernel(self, program, "render", RN_ARGS(image, self->width, self->height));
    rn_program_release(program);
    return image;
}

static rn_buffer *load_image(demo *self, const char *path) {
    array file = file_read_array(path);
    if (!file.is_image)
        fail("%s: not a PNG or JPEG file", path);
    self->height = file.shape.extent[0];
    self->width = file.shape.extent[1];
    array rgba = array_as_rgba(&file);
    for (size_t i = 0; rgba.scalar == RN_U16 && i < rgba.size_bytes / 2; i++)
        rgba.bytes[i] = rgba.bytes[2 * i + 1]; /* the high byte */
    rn_buffer *image = create_image(self, 4, rgba.bytes);
    free(rgba.bytes);
    free(file.bytes);
    return image;
}

static void make_cartoon(const demo *self, rn_buffer *image) {
    rn_buffer *flat = create_image(self, 4, NULL);
    rn_buffer *grey = create_image(self, 1, NULL);
    rn_buffer *edges = create_image(self, 1, NULL);
    rn_program *program = NULL;
    check(rn_program_from_file(self->device, "examples/cartoon.cl", &program));
    run_kernel(self, program, "flatten", RN_ARGS(image, flat, self->width, self->height));
    run_kernel(self, program, "luma", RN_ARGS(flat, grey));
    run_kernel(self, program, "outline", RN_ARGS(grey, edges, self->width, self->height));
    run_kernel(self, program, "ink", RN_ARGS(flat, grey, edges, INK_LEVELS, image));
    rn_program_release(program);
    rn_buffer_release(edges);
    rn_buffer_release(grey);
    rn_buffer_release(flat);
}

static void save_image(const demo *self, rn_buffer *image, const char *path) {
    array pixels = {.scalar = RN_U8, .shape = image_shape(self->height, self->width, 4)};
    array_allocate(&pixels);
    check(rn_buffer_read(NULL, image, 0, pixels.size_bytes, pixels.bytes));
    file_write_array(path, &pixels);
    output_commit();
    free(pixels.bytes);
}

int main(int argc, char **argv) {
    if (argc < 2 || argc > 3)
        fail("usage: runnel-demo OUTPUT.png [IMAGE]");
    demo self = {0};
    check(rn_device_open(NULL, &self.device));
    rn_buffer *image = argc == 3 ? load_image(&self, argv[2]) : NULL;

    const rn_device_info *info = rn_device_describe(self.device);
    printf("Device: %s (%s, %s)\n\n", info->name, info->model, info->target);
    printf("%-10s%14s%12s%14s\n", "kernel", "first run ms", "warm ms", "Mpixels/s");
    if (!image)
        image = render_scene(&self);
    make_cartoon(&self, image);
    save_image(&self, image, argv[1]);
    printf("\nWrote %s, %zu x %zu\n", argv[1], self.width, self.height);

    rn_buffer_release(image);
    rn_device_release(self.device);
    return EXIT_SUCCESS;
}
