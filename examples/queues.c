/* Filters a run of frames on N queues, each with textures of its own, so that one frame's upload,
 * another's kernel and a third's download happen at once. It does the same on one queue, and
 * compares the results and the times.
 * Usage, from the top of the source tree: runnel-queues [N [FRAMES]] */
#include "fail.h"
#include "stopwatch.h"

#include <runnel/runnel.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    WIDTH = 1920,
    HEIGHT = 1080,
    FRAME_BYTES = WIDTH * HEIGHT * 4,
    MAX_QUEUES = 64,
    MAX_FRAMES = 256,
};

typedef struct lane {
    rn_queue *queue;
    rn_texture *input, *output;
} lane;

static rn_buffer *create_frames(rn_device *device, size_t count) {
    const rn_buffer_desc desc = {.extent = {FRAME_BYTES, count}, .is_pinned = true};
    rn_buffer *frames = NULL;
    check(rn_buffer_create(device, &desc, &frames));
    return frames;
}

static unsigned char *bytes_of(const rn_buffer *frames) {
    return rn_buffer_describe(frames)->host_memory;
}

static lane create_lane(rn_device *device) {
    const rn_texture_desc frame = {.extent = {WIDTH, HEIGHT}};
    lane self;
    check(rn_queue_create(device, &self.queue));
    check(rn_texture_create(device, &frame, &self.input));
    check(rn_texture_create(device, &frame, &self.output));
    return self;
}

/* Nothing here waits until every frame is queued. Gives the seconds for a frame. */
static double filter_frames(rn_kernel *soften, const lane *lanes, size_t lane_count,
                            rn_buffer *from, rn_buffer *to, size_t frame_count) {
    const double start = now_seconds();
    for (size_t i = 0; i < frame_count; i++) {
        const lane *own = &lanes[i % lane_count];
        const rn_layout frame = {.offset_bytes = i * FRAME_BYTES};
        const rn_launch_desc texels = {.global_size = {WIDTH, HEIGHT}, .queue = own->queue};
        check(rn_texture_copy_from_buffer(own->queue, own->input, NULL, from, &frame));
        check(RN_LAUNCH(soften, &texels, own->input, own->output));
        check(rn_texture_copy_to_buffer(own->queue, own->output, NULL, to, &frame));
    }
    for (size_t i = 0; i < lane_count; i++)
        check(rn_queue_finish(lanes[i].queue));
    return (now_seconds() - start) / (double)frame_count;
}

static size_t parse_count(const char *text, size_t most) {
    char *end = NULL;
    const size_t count = strtoul(text, &end, 10);
    if (*end || count < 1 || count > most)
        fail("\"%s\" is not a number from 1 to %zu", text, most);
    return count;
}

int main(int argc, char **argv) {
    if (argc > 3)
        fail("usage: runnel-queues [N [FRAMES]]");
    const size_t lane_count = argc > 1 ? parse_count(argv[1], MAX_QUEUES) : 4;
    const size_t frame_count = argc > 2 ? parse_count(argv[2], MAX_FRAMES) : 24;
    rn_device *device = NULL;
    rn_program *program = NULL;
    check(rn_device_open(NULL, &device));
    check(rn_program_from_file(device, "examples/queues.cl", &program));
    rn_kernel *soften = rn_program_kernel(program, 0);
    lane lanes[MAX_QUEUES];
    for (size_t i = 0; i < lane_count; i++)
        lanes[i] = create_lane(device);
    rn_buffer *frames = create_frames(device, frame_count);
    rn_buffer *alone = create_frames(device, frame_count);
    rn_buffer *together = create_frames(device, frame_count);
    unsigned char *texels = bytes_of(frames);
    for (size_t i = 0; i < frame_count * FRAME_BYTES; i++)
        texels[i] = (unsigned char)(i / 1000 + i / FRAME_BYTES);

    filter_frames(soften, lanes, 1, frames, alone, 1); /* compiles the kernel */
    const double one = filter_frames(soften, lanes, 1, frames, alone, frame_count);
    const double many = filter_frames(soften, lanes, lane_count, frames, together, frame_count);
    if (memcmp(bytes_of(alone), bytes_of(together), frame_count * FRAME_BYTES) != 0)
        fail("the results of one queue and of %zu differ", lane_count);
    printf("%s, ms a frame: %.3f on one queue, %.3f on %zu (%.2fx)\n",
           rn_device_describe(device)->name, one * 1e3, many * 1e3, lane_count, one / many);

    for (size_t i = 0; i < lane_count; i++) {
        rn_queue_release(lanes[i].queue);
        rn_texture_release(lanes[i].input);
        rn_texture_release(lanes[i].output);
    }
    rn_buffer_release(frames);
    rn_buffer_release(alone);
    rn_buffer_release(together);
    rn_program_release(program);
    rn_device_release(device);
    return EXIT_SUCCESS;
}
