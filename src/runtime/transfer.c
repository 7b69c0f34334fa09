/* Reads, writes, copies and fills of buffers. All but fills are one checked copy of a box. */
#include "runtime/sequence.h"

/* A box in a buffer, or without one in host memory. */
typedef struct side {
    rn_buffer *buffer;
    union {
        const void *read;
        void *written;
    } host;
    rn_layout layout;
} side;

rn_status layout_complete(const size_t size[3], rn_layout *layout, size_t *end_bytes) {
    size_t *const pitches[] = {NULL, &layout->row_bytes, &layout->slice_bytes};
    static const char *const names[] = {NULL, "row", "slice"};
    size_t span_bytes = size[0], packed_bytes = size[0];
    bool overflows = false;
    for (int axis = 1; axis < 3 && !overflows; axis++) {
        size_t *pitch = pitches[axis], rest_bytes = 0;
        *pitch = *pitch ? *pitch : packed_bytes;
        REQUIRE(size[axis] == 1 || *pitch >= span_bytes,
                "%ss of %zu bytes cannot be only %zu bytes apart", names[axis], span_bytes, *pitch);
        overflows = __builtin_mul_overflow(*pitch, size[axis], &packed_bytes) ||
                    __builtin_mul_overflow(*pitch, size[axis] - 1, &rest_bytes) ||
                    __builtin_add_overflow(span_bytes, rest_bytes, &span_bytes);
    }
    REQUIRE(!overflows && !__builtin_add_overflow(layout->offset_bytes, span_bytes, end_bytes),
            "the end of the range is too large for a size_t");
    return RN_OK;
}

static backend_place place_of(const side *box) {
    backend_place place = {.host = box->host.written, .layout = box->layout};
    if (box->buffer) {
        place.memory = &box->buffer->owner->memory;
        place.layout.offset_bytes += box->buffer->offset_bytes;
    }
    return place;
}

static rn_status check_side(side *box, const size_t size[3]) {
    size_t end_bytes = 0;
    TRY(layout_complete(size, &box->layout, &end_bytes));
    REQUIRE(box->buffer || box->host.read, "the host pointer of a read or write is null");
    if (!box->buffer)
        return RN_OK;
    return buffer_check_range(box->buffer, box->layout.offset_bytes,
                              end_bytes - box->layout.offset_bytes);
}

/* Joins rows, and then slices, that follow each other without a gap on both sides. */
static void merge_axes(size_t size[3], rn_layout *to, rn_layout *from) {
    if (size[1] == 1 || (to->slice_bytes == to->row_bytes * size[1] &&
                         from->slice_bytes == from->row_bytes * size[1])) {
        if (size[1] == 1) {
            to->row_bytes = to->slice_bytes;
            from->row_bytes = from->slice_bytes;
        }
        size[1] *= size[2];
        size[2] = 1;
    }
    if (to->row_bytes == size[0] && from->row_bytes == size[0]) {
        size[0] *= size[1];
        size[1] = size[2];
        size[2] = 1;
        to->row_bytes = to->slice_bytes;
        from->row_bytes = from->slice_bytes;
    }
}

/* In the host's address space if the bytes are there, so that wrapped memory meets its source. */
static uint64_t address_of_row(const backend_place *place, const size_t size[3], size_t row) {
    const backend_memory *memory = place->memory;
    const unsigned char *host = memory ? memory->host : place->host;
    const uint64_t base = memory && !host ? memory->address : (uintptr_t)host;
    return base + place->layout.offset_bytes + row / size[1] * place->layout.slice_bytes +
           row % size[1] * place->layout.row_bytes;
}

/* Each box's rows ascend, so one walk along both finds any shared byte. */
static bool share_bytes(const backend_place *a, const backend_place *b, const size_t size[3]) {
    const size_t rows = size[1] * size[2];
    if (address_of_row(a, size, rows - 1) + size[0] <= address_of_row(b, size, 0) ||
        address_of_row(b, size, rows - 1) + size[0] <= address_of_row(a, size, 0))
        return false;
    for (size_t i = 0, j = 0; i < rows && j < rows;) {
        const uint64_t in_a = address_of_row(a, size, i), in_b = address_of_row(b, size, j);
        if (greatest(in_a, in_b) - least(in_a, in_b) < size[0])
            return true;
        ++*(in_a < in_b ? &i : &j);
    }
    return false;
}

static bool is_same_box(const backend_place *a, const backend_place *b, const size_t size[3]) {
    return address_of_row(a, size, 0) == address_of_row(b, size, 0) &&
           (size[1] == 1 || a->layout.row_bytes == b->layout.row_bytes) &&
           (size[2] == 1 || a->layout.slice_bytes == b->layout.slice_bytes);
}

static rn_status transfer(rn_queue *queue, side to, side from, const size_t box_size[3]) {
    rn_device *device = (to.buffer ? to.buffer : from.buffer)->info.device;
    TRY(queue_resolve(device, &queue));
    const bool has_host = !to.buffer || !from.buffer;
    if (has_host)
        REQUIRE_RUNNING(queue, "a read or a write, but it can record a copy of a pinned buffer");
    size_t size[3] = {box_size[0], box_size[1], box_size[2]};
    if (!size[0] || !size[1] || !size[2])
        return RN_OK;
    TRY(check_side(&to, size));
    TRY(check_side(&from, size));
    merge_axes(size, &to.layout, &from.layout);
    const backend_place target = place_of(&to), source = place_of(&from);
    /* Reading wrapped memory into itself is a way to wait for it. */
    if (!has_host || !is_same_box(&target, &source, size)) {
        REQUIRE(!share_bytes(&target, &source, size),
                "the source and the target of a copy overlap");
        TRY(queue_copy(queue, &target, &source, size));
    }
    return has_host ? rn_queue_finish(queue) : RN_OK;
}

rn_status rn_buffer_read_box(rn_queue *queue, rn_buffer *buffer, const rn_box_copy *box, void *to) {
    REQUIRE_GIVEN(buffer);
    REQUIRE_GIVEN(box);
    return transfer(queue, (side){.host.written = to, .layout = box->to},
                    (side){.buffer = buffer, .layout = box->from}, box->size);
}

rn_status rn_buffer_write_box(rn_queue *queue, rn_buffer *buffer, const rn_box_copy *box,
                              const void *from) {
    REQUIRE_GIVEN(buffer);
    REQUIRE_GIVEN(box);
    return transfer(queue, (side){.buffer = buffer, .layout = box->to},
                    (side){.host.read = from, .layout = box->from}, box->size);
}

rn_status rn_buffer_copy_box(rn_queue *queue, rn_buffer *to, rn_buffer *from,
                             const rn_box_copy *box) {
    REQUIRE_GIVEN(to);
    REQUIRE_GIVEN(from);
    REQUIRE_GIVEN(box);
    REQUIRE(to->info.device == from->info.device, "a copy cannot go from one device to another");
    return transfer(queue, (side){.buffer = to, .layout = box->to},
                    (side){.buffer = from, .layout = box->from}, box->size);
}

static rn_box_copy line(size_t to_offset_bytes, size_t from_offset_bytes, size_t size_bytes) {
    return (rn_box_copy){.size = {size_bytes, 1, 1},
                         .to.offset_bytes = to_offset_bytes,
                         .from.offset_bytes = from_offset_bytes};
}

rn_status rn_buffer_read(rn_queue *queue, rn_buffer *buffer, size_t offset_bytes, size_t size_bytes,
                         void *to) {
    REQUIRE_GIVEN(buffer);
    const rn_box_copy box = line(0, offset_bytes, size_bytes);
    return rn_buffer_read_box(queue, buffer, &box, to);
}

rn_status rn_buffer_write(rn_queue *queue, rn_buffer *buffer, size_t offset_bytes,
                          size_t size_bytes, const void *from) {
    REQUIRE_GIVEN(buffer);
    const rn_box_copy box = line(offset_bytes, 0, size_bytes);
    return rn_buffer_write_box(queue, buffer, &box, from);
}

rn_status rn_buffer_copy(rn_queue *queue, rn_buffer *to, size_t to_offset_bytes, rn_buffer *from,
                         size_t from_offset_bytes, size_t size_bytes) {
    REQUIRE_GIVEN(to);
    REQUIRE_GIVEN(from);
    const rn_box_copy box = line(to_offset_bytes, from_offset_bytes, size_bytes);
    return rn_buffer_copy_box(queue, to, from, &box);
}

rn_status rn_buffer_fill(rn_queue *queue, rn_buffer *buffer, size_t offset_bytes, size_t size_bytes,
                         const void *pattern, size_t pattern_bytes) {
    REQUIRE_GIVEN(buffer);
    REQUIRE_GIVEN(pattern);
    REQUIRE(pattern_bytes >= 1 && pattern_bytes <= MAX_PATTERN_BYTES,
            "a pattern has 1 to %d bytes, not %zu", MAX_PATTERN_BYTES, pattern_bytes);
    REQUIRE(size_bytes % pattern_bytes == 0, "a pattern of %zu bytes does not divide %zu bytes",
            pattern_bytes, size_bytes);
    TRY(buffer_check_range(buffer, offset_bytes, size_bytes));
    rn_device *device = buffer->info.device;
    TRY(queue_resolve(device, &queue));
    if (size_bytes == 0)
        return RN_OK;
    const backend_place to =
        place_of(&(side){.buffer = buffer, .layout.offset_bytes = offset_bytes});
    return queue_fill(queue, &to, size_bytes, pattern, pattern_bytes);
}
