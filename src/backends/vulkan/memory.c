/* Buffers, copies and fills. Host memory passes through the two halves of a staging block, one of
 * which the host works on while the device works on the other. */
#include "backends/vulkan/vulkan.h"

#include <string.h>

enum {
    STAGE_BYTES = 4 << 20,
    MAX_REGIONS = 256,
    SEED_BYTES = 4096, /* of a fill, which is doubled from there */
};

/* Bytes in a block, by device address. */
typedef struct site {
    const vulkan_block *block;
    uint64_t address;
} site;

static site site_of(const backend_place *place) {
    return (site){heap_block_of(place->memory),
                  place->memory->address + place->layout.offset_bytes};
}

static uint64_t offset_of(site at) {
    return at.address - at.block->address;
}

/* Copies. */

/* A part of a box, counted in bytes as if it were packed. */
typedef struct box_part {
    const size_t *size;
    size_t begin, end;
} box_part;

/* How far from the box's first byte a part's first byte is. */
static size_t pitched_offset(box_part part, const rn_layout *layout) {
    const size_t row = part.begin / part.size[0];
    return part.begin % part.size[0] + row % part.size[1] * layout->row_bytes +
           row / part.size[1] * layout->slice_bytes;
}

/* The bytes of a part that are in its first row. */
static size_t run_bytes(box_part part) {
    return least(part.size[0] - part.begin % part.size[0], part.end - part.begin);
}

/* A side without a layout is packed, and starts with the part. */
static void record_copy(vulkan_stream *stream, site to, const rn_layout *to_layout, site from,
                        const rn_layout *from_layout, box_part part) {
    for (const size_t first = part.begin; part.begin < part.end;) {
        VkBufferCopy regions[MAX_REGIONS];
        uint32_t count = 0;
        for (; count < MAX_REGIONS && part.begin < part.end; part.begin += regions[count++].size)
            regions[count] = (VkBufferCopy){
                offset_of(from) +
                    (from_layout ? pitched_offset(part, from_layout) : part.begin - first),
                offset_of(to) + (to_layout ? pitched_offset(part, to_layout) : part.begin - first),
                run_bytes(part)};
        const VkBufferCopy *low = regions, *high = &regions[count - 1];
        hazard_set uses;
        uses.count = 0;
        hazards_add(&uses,
                    (reach){from.block->address + low->srcOffset,
                            high->srcOffset + high->size - low->srcOffset},
                    false);
        hazards_add(&uses,
                    (reach){to.block->address + low->dstOffset,
                            high->dstOffset + high->size - low->dstOffset},
                    true);
        stream_command command;
        if (!stream_begin(stream, &uses, 0, &command))
            return;
        vk.CmdCopyBuffer(command.commands, from.block->buffer, to.block->buffer, count, regions);
        stream->is_read_by_host |= to.block->host != NULL;
    }
}

static void copy_on_host(const backend_place *place, unsigned char *stage, box_part part,
                         bool is_upload) {
    while (part.begin < part.end) {
        unsigned char *own =
            place->host + place->layout.offset_bytes + pitched_offset(part, &place->layout);
        const size_t bytes = run_bytes(part);
        memcpy(is_upload ? stage : own, is_upload ? own : stage, bytes);
        stage += bytes;
        part.begin += bytes;
    }
}

static box_part stage_part(const size_t size[3], size_t step) {
    return (box_part){size, step * STAGE_BYTES,
                      least((step + 1) * STAGE_BYTES, size[0] * size[1] * size[2])};
}

static size_t stage_offset(size_t step) {
    return step % 2 * STAGE_BYTES;
}

/* Each step starts one part, and finishes the one before. */
static rn_status copy_staged(vulkan_device *self, backend_queue *queue, const backend_place *to,
                             const backend_place *from, const size_t size[3]) {
    if (!self->staging.host)
        TRY(heap_create_block(&self->heap, (uint64_t)2 * STAGE_BYTES, USAGE_READBACK,
                              &self->staging));
    const bool is_upload = to->memory != NULL;
    const size_t steps = divide_up(size[0] * size[1] * size[2], STAGE_BYTES);
    uint64_t previous = 0;
    for (size_t step = 0; step <= steps; step++) {
        const site stage = {&self->staging, self->staging.address + stage_offset(step)};
        const box_part part = stage_part(size, step);
        if (is_upload)
            copy_on_host(from, self->staging.host + stage_offset(step), part, true);
        vulkan_enter(self, queue);
        if (is_upload)
            record_copy(&self->stream, site_of(to), &to->layout, stage, NULL, part);
        else
            record_copy(&self->stream, stage, NULL, site_of(from), &from->layout, part);
        TRY(stream_leave(&self->stream, &queue->serial));
        TRY(stream_poll(&self->stream, queue->serial, &(bool){false})); /* submits it */
        TRY(stream_wait(&self->stream, previous));
        previous = queue->serial;
        if (!is_upload && step)
            copy_on_host(to, self->staging.host + stage_offset(step - 1),
                         stage_part(size, step - 1), false);
    }
    return RN_OK;
}

rn_status vulkan_copy(backend_device *device, backend_queue *queue, const backend_place *to,
                      const backend_place *from, const size_t size[3]) {
    vulkan_device *self = vulkan_device_of(device);
    if (to->memory && from->memory) {
        const size_t size_bytes = size[0] * size[1] * size[2];
        vulkan_stream *carrier =
            vulkan_enter_carrier(self, queue, to->memory, from->memory, size_bytes);
        if (carrier) {
            record_copy(carrier, site_of(to), &to->layout, site_of(from), &from->layout,
                        (box_part){size, 0, size_bytes});
            return stream_leave(carrier, &queue->carried[carrier->number - 1]);
        }
        vulkan_enter(self, queue);
        const size_t done =
            size[1] * size[2] > 1
                ? 0
                : vulkan_copy_by_shader(self, site_of(to).address, site_of(from).address, size[0]);
        record_copy(&self->stream, site_of(to), &to->layout, site_of(from), &from->layout,
                    (box_part){size, done, size_bytes});
        return stream_leave(&self->stream, &queue->serial);
    }
    pthread_mutex_lock(&self->staging_lock);
    const rn_status status = copy_staged(self, queue, to, from, size);
    pthread_mutex_unlock(&self->staging_lock);
    return status;
}

/* Fills. */

static bool begin_write(vulkan_stream *stream, site to, size_t size_bytes, uint32_t note_bytes,
                        stream_command *command) {
    hazard_set uses;
    uses.count = 0;
    hazards_add(&uses, (reach){to.address, size_bytes}, true);
    return stream_begin(stream, &uses, note_bytes, command);
}

static void fill_words(vulkan_stream *stream, site to, size_t size_bytes, uint32_t word) {
    stream_command command;
    if (begin_write(stream, to, size_bytes, 0, &command))
        vk.CmdFillBuffer(command.commands, to.block->buffer, offset_of(to), size_bytes, word);
}

static void fill_by_doubling(vulkan_stream *stream, site to, size_t size_bytes,
                             const unsigned char *pattern, size_t pattern_bytes) {
    size_t done = least(size_bytes, SEED_BYTES / pattern_bytes * pattern_bytes);
    stream_command command;
    if (!begin_write(stream, to, done, (uint32_t)done, &command))
        return;
    for (size_t at = 0; at < done; at += pattern_bytes)
        memcpy(command.note + at, pattern, pattern_bytes);
    vk.CmdCopyBuffer(command.commands, stream->notes.buffer, to.block->buffer, 1,
                     &(VkBufferCopy){command.note_offset, offset_of(to), done});
    for (; done < size_bytes; done *= 2) {
        const size_t size[3] = {least(done, size_bytes - done), 1, 1};
        record_copy(stream, (site){to.block, to.address + done}, NULL, to, NULL,
                    (box_part){size, 0, size[0]});
    }
}

/* False unless the endless repetition of the pattern is also that of a word. */
static bool pattern_as_word(const unsigned char *pattern, size_t pattern_bytes, uint32_t *word) {
    unsigned char bytes[sizeof *word];
    for (size_t i = 0; i < pattern_bytes * sizeof *word; i++) {
        if (i >= sizeof *word && bytes[i % sizeof *word] != pattern[i % pattern_bytes])
            return false;
        bytes[i % sizeof *word] = pattern[i % pattern_bytes];
    }
    memcpy(word, bytes, sizeof *word);
    return true;
}

rn_status vulkan_fill(backend_device *device, backend_queue *queue, const backend_place *to,
                      size_t size_bytes, const unsigned char *pattern, size_t pattern_bytes) {
    vulkan_stream *stream = &vulkan_device_of(device)->stream;
    const site at = site_of(to);
    uint32_t word = 0;
    vulkan_enter(vulkan_device_of(device), queue);
    if ((offset_of(at) | size_bytes) % sizeof word == 0 &&
        pattern_as_word(pattern, pattern_bytes, &word))
        fill_words(stream, at, size_bytes, word);
    else
        fill_by_doubling(stream, at, size_bytes, pattern, pattern_bytes);
    return stream_leave(stream, &queue->serial);
}

/* Buffers. */

rn_status vulkan_allocate(backend_device *device, backend_queue *queue, size_t size_bytes,
                          backend_memory *memory) {
    TRY(heap_take(&vulkan_device_of(device)->heap, size_bytes, memory));
    const rn_status status = vulkan_fill(device, queue, &(backend_place){.memory = memory},
                                         memory->block_bytes, &(unsigned char){0}, 1);
    if (status != RN_OK)
        vulkan_free(device, memory);
    return status;
}

void vulkan_free(backend_device *device, backend_memory *memory) {
    vulkan_device *self = vulkan_device_of(device);
    stream_wait_all(&self->stream);
    vulkan_wait_for_carriers(self, NULL);
    heap_give_back(memory->host ? &self->pinned_heap : &self->heap, memory);
}
