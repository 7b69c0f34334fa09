#include "base/arena.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#ifdef RUNNEL_VALIDATE_IR /* a sanitised build, which should see overruns inside a chunk too */
#include <sanitizer/asan_interface.h>
#define GAP_BYTES 16
#else
#define ASAN_POISON_MEMORY_REGION(start, bytes) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, bytes) ((void)0)
#define GAP_BYTES 0
#endif

enum {
    ALIGN_BYTES = 8,
    MIN_CHUNK_BYTES = 32 << 10,
    HUGE_PAGE_BYTES = 2 << 20,
    LIMIT_MIB = 2048,
    STAGED_BYTES = 512,
};

struct arena_chunk {
    arena_chunk *previous;
    size_t size_bytes;
    char bytes[];
};

/* Chunks grow with the arena: a small compilation touches few pages, and a large one gets huge
 * pages, since faults on small ones would be a third of its time. */
static arena_chunk *new_chunk(arena *memory, size_t least_bytes) {
    size_t align = memory->total_bytes < HUGE_PAGE_BYTES / 2 ? ALIGN_BYTES : HUGE_PAGE_BYTES;
    size_t bytes = align == ALIGN_BYTES ? MIN_CHUNK_BYTES + memory->total_bytes / 4 : 0;
    bytes = (bytes < least_bytes ? least_bytes : bytes) + sizeof(arena_chunk);
    bytes = (bytes + align - 1) / align * align;
    arena_chunk *chunk = aligned_alloc(align, bytes);
    memory->is_starved = !chunk;
    if (!chunk)
        arena_fail(memory, RN_ERROR_MEMORY, "out of memory while compiling");
    if (align == HUGE_PAGE_BYTES)
        (void)madvise(chunk, bytes, MADV_HUGEPAGE);
    chunk->size_bytes = bytes - sizeof *chunk;
    return chunk;
}

static void add_chunk(arena *memory, size_t least_bytes) {
    arena_chunk *chunk = memory->spare;
    if (chunk && chunk->size_bytes >= least_bytes)
        memory->spare = chunk->previous;
    else
        chunk = new_chunk(memory, least_bytes);
    ASAN_POISON_MEMORY_REGION(chunk->bytes, chunk->size_bytes);
    chunk->previous = memory->chunks;
    memory->chunks = chunk;
    memory->next = chunk->bytes;
    memory->free_bytes = chunk->size_bytes;
    memory->total_bytes += chunk->size_bytes;
}

void *arena_alloc(arena *memory, size_t count, size_t item_bytes) {
    const size_t limit_bytes = (size_t)LIMIT_MIB << 20;
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, item_bytes, &bytes) || bytes > limit_bytes ||
        memory->total_bytes + bytes > limit_bytes)
        arena_fail(memory, RN_ERROR_MEMORY, "compiling needs more than the limit of %d MiB",
                   LIMIT_MIB);
    bytes = (bytes + GAP_BYTES + ALIGN_BYTES - 1) & ~(size_t)(ALIGN_BYTES - 1);
    if (bytes > memory->free_bytes || !memory->next)
        add_chunk(memory, bytes);
    char *start = memory->next;
    ASAN_UNPOISON_MEMORY_REGION(start, count * item_bytes);
    memory->next += bytes;
    memory->free_bytes -= bytes;
    return memset(start, 0, count * item_bytes);
}

void *arena_grow(arena *memory, const void *items, uint32_t *capacity, size_t item_bytes) {
    size_t wanted = *capacity ? (size_t)*capacity * 2 : 8;
    void *larger = arena_alloc(memory, wanted, item_bytes);
    if (items)
        memcpy(larger, items, *capacity * item_bytes);
    *capacity = (uint32_t)wanted;
    return larger;
}

char *arena_string(arena *memory, const char *bytes, size_t length) {
    char *copy = ARENA_ARRAY(memory, char, length + 1);
    if (length)
        memcpy(copy, bytes, length);
    return copy;
}

char *arena_printf(arena *memory, const char *format, ...) {
    char staged[STAGED_BYTES];
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(staged, sizeof staged, format, arguments);
    va_end(arguments);
    if (length < sizeof staged)
        return arena_string(memory, staged, length);
    char *result = ARENA_ARRAY(memory, char, length + 1);
    va_start(arguments, format);
    (void)vsnprintf(result, length + 1, format, arguments);
    va_end(arguments);
    return result;
}

void arena_reset(arena *memory) {
    while (memory->chunks) {
        arena_chunk *chunk = memory->chunks;
        memory->chunks = chunk->previous;
        chunk->previous = memory->spare;
        memory->spare = chunk;
    }
    memory->next = NULL;
    memory->free_bytes = 0;
    memory->total_bytes = 0;
}

void arena_free(arena *memory) {
    arena_reset(memory);
    while (memory->spare) {
        arena_chunk *chunk = memory->spare;
        memory->spare = chunk->previous;
        free(chunk);
    }
}

void arena_fail(arena *memory, rn_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    error_vformat(format, arguments);
    va_end(arguments);
    memory->status = status;
    longjmp(*memory->trap, 1);
}
