/* Fuzzes the command's reader of the file_format FORMAT.
 *
 * A reader ends the process on a bad file. Here that failure jumps back, and what the reader held
 * is released: the linker routes the command's allocations through this file, by --wrap. */
#include "codec/rle/kernels/rnl_format.h"
#include "fail.h"
#include "files/formats.h"

#include <cJSON.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_HELD = 1 << 14,
    MAX_ALLOCATION_BYTES = 1 << 22,
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

typedef struct held_list {
    void *items[MAX_HELD];
    size_t count;
} held_list;

static held_list blocks, buffers;
static jmp_buf after_failure;

static void *hold(held_list *list, void *item) {
    if (list->count == MAX_HELD)
        abort();
    return list->items[list->count++] = item;
}

static void forget(held_list *list, const void *item) {
    for (size_t i = list->count; i--;)
        if (list->items[i] == item) {
            list->items[i] = list->items[--list->count];
            return;
        }
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker sets these names. */
void *__real_realloc(void *old, size_t size_bytes), *__wrap_realloc(void *old, size_t size_bytes);
void __real_free(void *block), __wrap_free(void *block);
void __real_rn_buffer_release(rn_buffer *buffer), __wrap_rn_buffer_release(rn_buffer *buffer);
typeof(rn_buffer_create) __real_rn_buffer_create, __wrap_rn_buffer_create;
typeof(rn_buffer_view) __real_rn_buffer_view, __wrap_rn_buffer_view;

void *__wrap_realloc(void *old, size_t size_bytes) {
    forget(&blocks, old);
    return hold(&blocks, __real_realloc(old, size_bytes));
}

void __wrap_free(void *block) {
    forget(&blocks, block);
    __real_free(block);
}

rn_status __wrap_rn_buffer_create(rn_device *device, const rn_buffer_desc *desc,
                                  rn_buffer **buffer) {
    const rn_status status = __real_rn_buffer_create(device, desc, buffer);
    hold(&buffers, *buffer);
    return status;
}

rn_status __wrap_rn_buffer_view(rn_buffer *buffer, size_t offset_bytes, const rn_buffer_desc *desc,
                                rn_buffer **view) {
    const rn_status status = __real_rn_buffer_view(buffer, offset_bytes, desc, view);
    hold(&buffers, *view);
    return status;
}

void __wrap_rn_buffer_release(rn_buffer *buffer) {
    forget(&buffers, buffer);
    __real_rn_buffer_release(buffer);
}
/* NOLINTEND(bugprone-reserved-identifier) */

/* These stand in for fail.c. */

void fail(const char *format, ...) {
    (void)format;
    longjmp(after_failure, 1);
}

void fail_file(const char *path) {
    fail("%s", path);
}

/* Nothing in a file may cause a failure that does not name the file. */
void check(rn_status status) {
    if (status != RN_OK)
        abort();
}

static void *allocate_bytes(size_t size_bytes) {
    return hold(&blocks, calloc(size_bytes ? size_bytes : 1, 1));
}

void *allocate(size_t count, size_t item_bytes) {
    if (count > MAX_ALLOCATION_BYTES / item_bytes)
        fail("out of memory");
    return allocate_bytes(count * item_bytes);
}

/* Makes the checksums of an .rnl file's header and first block right, which mutation would not.
 * That block's payload is taken to end with the file. */
static void seal(uint32_t *words, size_t count) {
    rnl_header_words header;
    uint32_t *entry = words + RNL_HEADER_WORDS;
    memcpy(&header, words, sizeof header);
    words[RNL_CHECKSUM] = rnl_header_checksum(header);
    entry[2] = rnl_term(0, 0) + rnl_term(1, entry[0]) + rnl_term(2, entry[1]);
    for (uint32_t at = entry[0] / 4; at < count; at++)
        entry[2] += rnl_term(3 + at - entry[0] / 4, words[at]);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static file_job job;
    if (!size)
        return 0;
    cJSON_InitHooks(&(cJSON_Hooks){allocate_bytes, __wrap_free});
    uint32_t *copy = memcpy(allocate_bytes(size), data, size);
    if (&FORMAT == &rnl_format && size >= rnl_table_end(1))
        seal(copy, size / 4);
    job = (file_job){"input",
                     {.has_index = size % 2, .index = size / 2 % 2},
                     .file = fmemopen(copy, size, "rb")};
    if (!setjmp(after_failure))
        FORMAT.read(&job);
    fclose(job.file);
    while (buffers.count)
        __real_rn_buffer_release(buffers.items[--buffers.count]);
    while (blocks.count)
        __real_free(blocks.items[--blocks.count]);
    return 0;
}
