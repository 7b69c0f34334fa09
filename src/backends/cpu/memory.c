/* Buffers in host memory, and copies and fills that use all threads when they are large. */
#include "backends/cpu/cpu.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    /* GPUs allocate in such steps, so a kernel that was only ever run on one may pass a small
     * buffer's end unnoticed. That should not damage the heap here. */
    GRAIN_BYTES = 256,
    PAGE_BYTES = 4096,
    HUGE_PAGE_BYTES = 2 << 20,
    MAPPED_FROM_BYTES = 64 << 10,
    MAX_STAGGER_BYTES = 8 * PAGE_BYTES,
    MAX_SPARE_BYTES = 64 << 20,
    SHARE_BYTES = 256 << 10, /* the least that is worth a thread */
    CHUNKS_PER_THREAD = 4,
    FILL_BLOCK_BYTES = 8192,
};

/* A load that follows a store to the same place in another page waits for it, so buffers that are
 * made one after another start far apart within a page, and in different cache sets. */
static size_t next_stagger_bytes(cpu_device *device) {
    static const uint8_t eighths[] = {0, 4, 2, 6, 1, 5, 3, 7};
    const size_t turn = device->large_buffer_count++ % COUNT_OF(eighths);
    return turn * PAGE_BYTES + eighths[turn] * (size_t)(PAGE_BYTES / 8);
}

static unsigned char *aligned(void *block, size_t align_bytes) {
    return (unsigned char *)block + (-(uintptr_t)block & (align_bytes - 1));
}

/* Puts `block`, which may be null, in a place for spares, and unmaps what was there. */
static void replace_spare(cpu_device *device, size_t place, spare_block *block) {
    spare_block *old = atomic_exchange(&device->spares[place], block);
    if (old)
        munmap(old, old->size_bytes);
}

void cpu_free_spares(cpu_device *device) {
    for (size_t i = 0; i < CPU_SPARE_BLOCKS; i++)
        replace_spare(device, i, NULL);
}

/* Image pipelines make and release buffers of one size all the time, and clearing one costs less
 * than faulting in new pages. */
static spare_block *take_spare(cpu_device *device, size_t size_bytes) {
    for (size_t i = 0; i < CPU_SPARE_BLOCKS; i++) {
        spare_block *block = atomic_exchange(&device->spares[i], NULL);
        if (block && block->size_bytes == size_bytes)
            return block;
        if (block)
            replace_spare(device, i, block);
    }
    return NULL;
}

/* Pages that are never touched, before and after the buffer, take no memory. */
static unsigned char *map_pages(cpu_device *device, size_t size_bytes, backend_memory *memory) {
    const size_t stagger_bytes = next_stagger_bytes(device);
    const size_t align_bytes = size_bytes >= HUGE_PAGE_BYTES ? HUGE_PAGE_BYTES : PAGE_BYTES;
    memory->block_bytes = align_bytes + MAX_STAGGER_BYTES + size_bytes;
    memory->block = take_spare(device, memory->block_bytes);
    if (memory->block) {
        unsigned char *start = aligned(memory->block, align_bytes) + stagger_bytes;
        cpu_fill(&device->base, NULL, &(backend_place){.host = start}, size_bytes,
                 (const unsigned char[]){0}, 1);
        return start;
    }
    memory->block =
        mmap(NULL, memory->block_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory->block == MAP_FAILED)
        return NULL;
    unsigned char *start = aligned(memory->block, align_bytes);
    if (align_bytes == HUGE_PAGE_BYTES)
        madvise(start, MAX_STAGGER_BYTES + size_bytes, MADV_HUGEPAGE);
    return start + stagger_bytes;
}

rn_status cpu_allocate(backend_device *device, backend_queue *queue, size_t size_bytes,
                       backend_memory *memory) {
    (void)queue;
    if (size_bytes >= MAPPED_FROM_BYTES) {
        memory->host = map_pages(cpu_device_of(device), size_bytes, memory);
    } else {
        const size_t room_bytes = divide_up(size_bytes, GRAIN_BYTES) * GRAIN_BYTES;
        memory->block = calloc(1, room_bytes + device->info.buffer_align_bytes);
        memory->host =
            memory->block ? aligned(memory->block, device->info.buffer_align_bytes) : NULL;
    }
    if (!memory->host)
        return ERROR_SET(RN_ERROR_MEMORY, "out of host memory for a buffer of %zu bytes",
                         size_bytes);
    memory->address = (uintptr_t)memory->host;
    return RN_OK;
}

rn_status cpu_wrap(backend_device *device, void *host, size_t size_bytes, backend_memory *memory) {
    (void)device, (void)size_bytes;
    *memory = (backend_memory){.address = (uintptr_t)host, .host = host};
    return RN_OK;
}

void cpu_free(backend_device *device, backend_memory *memory) {
    cpu_device *self = cpu_device_of(device);
    if (!memory->block_bytes) {
        free(memory->block);
    } else if (memory->block_bytes > MAX_SPARE_BYTES) {
        munmap(memory->block, memory->block_bytes);
    } else {
        spare_block *block = memory->block;
        block->size_bytes = memory->block_bytes;
        replace_spare(self, self->spare_turn++ % CPU_SPARE_BLOCKS, block);
    }
}

/* Rows of a box, counted through all slices; a source with no pitches repeats its one row. */
typedef struct transfer {
    unsigned char *to;
    const unsigned char *from;
    rn_layout to_layout, from_layout;
    size_t row_bytes, rows_per_slice, total_bytes, chunk_bytes;
} transfer;

static size_t offset_of_row(const rn_layout *layout, size_t row, size_t rows_per_slice) {
    return layout->offset_bytes + row / rows_per_slice * layout->slice_bytes +
           row % rows_per_slice * layout->row_bytes;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the pool decides the type */
static void move_chunk(const void *context, uint32_t chunk, unsigned char *scratch) {
    (void)scratch;
    const transfer *self = context;
    size_t done = chunk * self->chunk_bytes;
    const size_t end = least(done + self->chunk_bytes, self->total_bytes);
    for (size_t row = done / self->row_bytes, x = done % self->row_bytes; done < end;
         row++, x = 0) {
        const size_t count = least(self->row_bytes - x, end - done);
        memcpy(self->to + offset_of_row(&self->to_layout, row, self->rows_per_slice) + x,
               self->from + offset_of_row(&self->from_layout, row, self->rows_per_slice) + x,
               count);
        done += count;
    }
}

static void move_all(backend_device *device, transfer *self) {
    const uint64_t thread_count =
        least(device->info.compute_units, self->total_bytes / SHARE_BYTES);
    if (thread_count < 2) {
        self->chunk_bytes = self->total_bytes;
        move_chunk(self, 0, NULL);
        return;
    }
    self->chunk_bytes =
        round_up(self->total_bytes / (thread_count * CHUNKS_PER_THREAD), PAGE_BYTES);
    const pool_work work = {
        .run = move_chunk,
        .context = self,
        .chunk_count = (uint32_t)divide_up(self->total_bytes, self->chunk_bytes),
        .thread_count = (uint32_t)thread_count,
    };
    pool_run(cpu_device_of(device)->threads, &work, NULL);
}

static unsigned char *base_of(const backend_place *place) {
    return place->memory ? place->memory->host : place->host;
}

rn_status cpu_copy(backend_device *device, backend_queue *queue, const backend_place *to,
                   const backend_place *from, const size_t size[3]) {
    (void)queue;
    move_all(device, &(transfer){.to = base_of(to),
                                 .from = base_of(from),
                                 .to_layout = to->layout,
                                 .from_layout = from->layout,
                                 .row_bytes = size[0],
                                 .rows_per_slice = size[1],
                                 .total_bytes = size[0] * size[1] * size[2]});
    return RN_OK;
}

rn_status cpu_fill(backend_device *device, backend_queue *queue, const backend_place *to,
                   size_t size_bytes, const unsigned char *pattern, size_t pattern_bytes) {
    (void)queue;
    unsigned char block[FILL_BLOCK_BYTES];
    const size_t block_bytes = least(size_bytes, sizeof block - sizeof block % pattern_bytes);
    memcpy(block, pattern, pattern_bytes);
    for (size_t done = pattern_bytes; done < block_bytes; done *= 2)
        memcpy(block + done, block, least(done, block_bytes - done));
    move_all(device, &(transfer){.to = base_of(to),
                                 .from = block,
                                 .to_layout = {to->layout.offset_bytes, 0, block_bytes},
                                 .row_bytes = block_bytes,
                                 .rows_per_slice = 1,
                                 .total_bytes = size_bytes});
    return RN_OK;
}
