#include "streams/sample.h"

#include "streams/fixture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static sample *samples;

static uint32_t read_shape(sample *self) {
    size_t written[RN_MAX_RANK];
    uint32_t rank = 0;
    char *rest = NULL;
    do {
        written[rank++] = strtoul(rest ? rest + 1 : self->shape, &rest, 10);
    } while (*rest == 'x');
    self->count = self->whole_count = 1;
    for (uint32_t axis = RN_MAX_RANK; axis--;) {
        self->extent[axis] = self->whole[axis] = axis < rank ? written[rank - 1 - axis] : 1;
        if (axis < rank && *rest) {
            self->part.first[axis] = strtoul(rest + 1, &rest, 10);
            self->extent[axis] = strtoul(rest + 1, &rest, 10) - self->part.first[axis];
            self->part.extent[axis] = self->extent[axis];
        }
        self->count *= self->extent[axis];
        self->whole_count *= self->whole[axis];
    }
    return rank;
}

static void fill(const sample *self, rn_scalar scalar) {
    static seeded random = {5};
    const size_t size_bytes = self->whole_count * self->element_bytes;
    if (scalar != RN_F32) {
        seeded_fill(&random, self->bytes, size_bytes);
        return;
    }
    for (size_t at = 0; at < size_bytes; at += sizeof(float))
        memcpy(self->bytes + at, &(float){(float)seeded_below(&random, 200) - 100}, sizeof(float));
}

static sample *create(rn_buffer_desc desc, size_t element_bytes, const char *shape) {
    sample *self = test_zeroed(1, sizeof *self);
    *self = (sample){.shape = shape, .element_bytes = element_bytes, .next = samples};
    samples = self;
    desc.rank = read_shape(self);
    memcpy(desc.extent, self->whole, desc.rank * sizeof *desc.extent);
    self->bytes = test_zeroed(self->whole_count + 1, element_bytes);
    fill(self, desc.scalar);
    /* Where it can, the end meets an unmapped page, unless that would misalign the start. */
    const bool has_hole = guarded_can_place(fixture_device, GUARDED_BEFORE_HOLE);
    self->memory = guarded_create(
        fixture_device, &(guarded_desc){self->bytes, element_bytes, self->whole_count,
                                        has_hole ? GUARDED_BEFORE_HOLE : GUARDED_ALIGNED, 0});
    rn_buffer *typed = NULL;
    ASSERT_OK(rn_buffer_view(self->memory.view, 0, &desc, &typed));
    self->arg = rn_arg_substream(typed, strchr(shape, '[') ? &self->part : NULL);
    return self;
}

sample *sample_of(rn_scalar scalar, uint32_t components, const char *shape) {
    return create((rn_buffer_desc){.scalar = scalar, .components = components},
                  rn_scalar_bytes(scalar) * (components == 3 ? 4 : components), shape);
}

sample *sample_of_structs(size_t element_bytes, const char *shape) {
    return create((rn_buffer_desc){.element_bytes = (uint32_t)element_bytes}, element_bytes, shape);
}

void sample_release_all(void) {
    while (samples) {
        sample *self = samples;
        samples = self->next;
        rn_buffer_release(self->arg.as.buffer);
        guarded_release(&self->memory);
        free(self->bytes);
        free(self);
    }
}

void sample_write(const sample *self) {
    ASSERT_OK(rn_buffer_write(NULL, self->arg.as.buffer, 0, self->whole_count * self->element_bytes,
                              self->bytes));
}

void sample_check(const sample *self) {
    const size_t size_bytes = self->whole_count * self->element_bytes;
    unsigned char *found = test_zeroed(size_bytes + 1, 1);
    const bool are_guards_whole = guarded_read(&self->memory, found);
    size_t at = memcmp(found, self->bytes, size_bytes) == 0 ? size_bytes : 0;
    while (at < size_bytes && found[at] == self->bytes[at])
        at++;
    const unsigned byte = found[at];
    free(found);
    assert_true(are_guards_whole);
    if (at < size_bytes)
        test_fail("%s: byte %zu of the buffer's element %zu is 0x%02x, not 0x%02x", self->shape,
                  at % self->element_bytes, at / self->element_bytes, byte, self->bytes[at]);
}

position sample_position(const sample *self, size_t n) {
    position place;
    for (uint32_t axis = 0; axis < RN_MAX_RANK; n /= self->extent[axis++])
        place.at[axis] = (int64_t)(n % self->extent[axis]);
    return place;
}

void *sample_at(const sample *self, position place) {
    size_t n = 0;
    for (uint32_t axis = RN_MAX_RANK; axis--;) {
        const size_t at = place.at[axis] < 0 ? 0 : (size_t)place.at[axis];
        n = n * self->whole[axis] + self->part.first[axis] +
            (at < self->extent[axis] ? at : self->extent[axis] - 1);
    }
    return self->bytes + n * self->element_bytes;
}

void *sample_nth(const sample *self, size_t n) {
    return self->count == self->whole_count ? self->bytes + n * self->element_bytes
                                            : sample_at(self, sample_position(self, n));
}

position sample_resized(const sample *input, const sample *output, position instance) {
    for (uint32_t axis = 0; axis < RN_MAX_RANK; axis++)
        instance.at[axis] =
            instance.at[axis] * (int64_t)input->extent[axis] / (int64_t)output->extent[axis];
    return instance;
}

shape_name sample_name_shape(seeded *random, const size_t extent[RN_MAX_RANK], uint32_t rank) {
    shape_name name = {""}, part = {""};
    const bool is_part = seeded_chance(random, 30);
    int length = 0, part_length = 0;
    for (uint32_t axis = rank; axis--;) {
        const size_t before = is_part ? seeded_below(random, 3) : 0;
        const size_t after = is_part ? seeded_below(random, 3) : 0;
        length += snprintf(name.text + length, sizeof name.text - (size_t)length, "%zu%s",
                           before + extent[axis] + after, axis ? "x" : "");
        part_length += snprintf(part.text + part_length, sizeof part.text - (size_t)part_length,
                                "%zu:%zu%c", before, before + extent[axis], axis ? ',' : ']');
    }
    if (is_part)
        snprintf(name.text + length, sizeof name.text - (size_t)length, "[%.100s", part.text);
    return name;
}
