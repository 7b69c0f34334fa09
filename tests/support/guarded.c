/* Buffers whose surroundings show an access outside them. */
#include "support/guarded.h"

#include "support/test.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    GUARD_BYTES = 1024,
    HOLE_BYTES = 1 << 20
};

/* Differs from byte to byte, so that a stray copy from another guard shows too. */
static unsigned char guard_byte(const guarded *buffer, size_t offset) {
    return (unsigned char)(0x80 | (offset * 37 + buffer->size_bytes) % 127);
}

static bool has_hole(guarded_place place) {
    return place == GUARDED_BEFORE_HOLE || place == GUARDED_AFTER_HOLE;
}

const char *guarded_place_name(guarded_place place) {
    static const char *const names[] = {"aligned", "shifted by an element",
                                        "before an unmapped page", "after an unmapped page"};
    return names[place];
}

bool guarded_can_place(const rn_device *device, guarded_place place) {
    return !has_hole(place) || (rn_device_describe(device)->features & RN_FEATURE_HOST_MEMORY);
}

static void fill(const guarded *buffer, unsigned char *whole, const void *data) {
    for (size_t i = 0; i < buffer->front_bytes; i++)
        whole[i] = guard_byte(buffer, i);
    memcpy(whole + buffer->front_bytes, data, buffer->size_bytes);
    for (size_t i = buffer->front_bytes + buffer->size_bytes; i < buffer->whole_bytes; i++)
        whole[i] = guard_byte(buffer, i);
}

static void create_between_holes(guarded *buffer, rn_device *device, const guarded_desc *desc) {
    size_t page_bytes = (size_t)sysconf(_SC_PAGESIZE);
    buffer->whole_bytes = ((buffer->size_bytes + GUARD_BYTES) / page_bytes + 1) * page_bytes;
    if (desc->place == GUARDED_BEFORE_HOLE)
        buffer->front_bytes = buffer->whole_bytes - buffer->size_bytes;
    buffer->pages_bytes = HOLE_BYTES + buffer->whole_bytes + HOLE_BYTES;
    buffer->pages = mmap(NULL, buffer->pages_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (buffer->pages == MAP_FAILED ||
        mprotect(buffer->pages + HOLE_BYTES, buffer->whole_bytes, PROT_READ | PROT_WRITE))
        test_fail("cannot map %zu bytes", buffer->pages_bytes);
    fill(buffer, buffer->pages + HOLE_BYTES, desc->data);
    rn_buffer_desc whole = {.extent = {buffer->whole_bytes},
                            .host_memory = buffer->pages + HOLE_BYTES};
    ASSERT_OK(rn_buffer_create(device, &whole, &buffer->whole));
}

static void create_between_guards(guarded *buffer, rn_device *device, const guarded_desc *desc) {
    size_t skew = desc->skew + (desc->place == GUARDED_SHIFTED);
    buffer->front_bytes = GUARD_BYTES + skew * desc->element_bytes;
    buffer->whole_bytes = buffer->front_bytes + buffer->size_bytes + GUARD_BYTES;
    unsigned char *bytes = test_zeroed(buffer->whole_bytes, 1);
    fill(buffer, bytes, desc->data);
    rn_buffer_desc whole = {.extent = {buffer->whole_bytes}, .data = bytes};
    ASSERT_OK(rn_buffer_create(device, &whole, &buffer->whole));
    free(bytes);
}

guarded guarded_create(rn_device *device, const guarded_desc *desc) {
    guarded buffer = {.size_bytes = desc->count * desc->element_bytes};
    if (has_hole(desc->place))
        create_between_holes(&buffer, device, desc);
    else
        create_between_guards(&buffer, device, desc);
    rn_buffer_desc view = {.element_bytes = (uint32_t)desc->element_bytes, .extent = {desc->count}};
    ASSERT_OK(rn_buffer_view(buffer.whole, buffer.front_bytes, &view, &buffer.view));
    return buffer;
}

static bool is_intact(const guarded *buffer, const unsigned char *whole, size_t begin, size_t end) {
    for (size_t i = begin; i < end; i++) {
        if (whole[i] != guard_byte(buffer, i)) {
            print_message("  byte %td of a buffer of %zu bytes was written\n",
                          (ptrdiff_t)(i - buffer->front_bytes), buffer->size_bytes);
            return false;
        }
    }
    return true;
}

bool guarded_read(const guarded *buffer, void *to) {
    unsigned char *whole = test_zeroed(buffer->whole_bytes, 1);
    ASSERT_OK(rn_buffer_read(NULL, buffer->whole, 0, buffer->whole_bytes, whole));
    memcpy(to, whole + buffer->front_bytes, buffer->size_bytes);
    bool is_good =
        is_intact(buffer, whole, 0, buffer->front_bytes) &&
        is_intact(buffer, whole, buffer->front_bytes + buffer->size_bytes, buffer->whole_bytes);
    free(whole);
    return is_good;
}

void guarded_release(guarded *buffer) {
    rn_buffer_release(buffer->view);
    rn_buffer_release(buffer->whole);
    if (buffer->pages)
        munmap(buffer->pages, buffer->pages_bytes);
    *buffer = (guarded){0};
}
