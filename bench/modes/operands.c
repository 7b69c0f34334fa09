#include "operands.h"

#include "fail.h"

#include <stdlib.h>
#include <string.h>

enum {
    TEXTURE_SIDE = 1024,
    MADE_UP_BYTES = 1000000,
    COMPARED_BYTES = 4 << 20 /* at a time */
};

/* Floats from 1 to 2, which serve as random bytes and integers too. The caller frees them. */
static uint32_t *made_up_words(size_t size_bytes, uint32_t seed) {
    uint32_t *words = allocate(size_bytes / 4 + 1, 4);
    for (size_t i = 0; i <= size_bytes / 4; i++) {
        seed = seed * 1664525 + 1013904223;
        words[i] = 0x3f800000 | seed >> 9;
    }
    return words;
}

/* The host makes up only its start, which the device repeats. */
static rn_arg new_stream(rn_device *device, const rn_param_info *param, size_t side,
                         uint32_t seed) {
    const rn_buffer_desc desc = {param->scalar, param->components,
                                 param->scalar == RN_UNTYPED ? param->element_bytes : 0,
                                 .extent = {side, side}};
    rn_buffer *buffer = NULL;
    check(rn_buffer_create(device, &desc, &buffer));
    const size_t size_bytes = rn_buffer_describe(buffer)->size_bytes;
    size_t done = size_bytes < MADE_UP_BYTES ? size_bytes : MADE_UP_BYTES;
    uint32_t *words = made_up_words(done, seed);
    check(rn_buffer_write(NULL, buffer, 0, done, words));
    free(words);
    for (; done < size_bytes; done *= 2)
        check(rn_buffer_copy(NULL, buffer, done, buffer, 0,
                             2 * done < size_bytes ? done : size_bytes - done));
    return rn_arg_buffer(buffer);
}

static rn_arg new_texture(rn_device *device) {
    uint32_t *words = made_up_words(sizeof *words * TEXTURE_SIDE * TEXTURE_SIDE, 0);
    const rn_texture_desc desc = {.extent = {TEXTURE_SIDE, TEXTURE_SIDE}, .data = words};
    rn_texture *texture = NULL;
    check(rn_texture_create(device, &desc, &texture));
    free(words);
    return rn_arg_texture(texture);
}

/* The parameter whose buffer this one takes, or itself. */
static size_t owner_of(const rn_kernel *kernel, size_t index) {
    const char *name = rn_kernel_param(kernel, index)->name;
    for (size_t i = 0; i < index; i++) {
        const char *other = rn_kernel_param(kernel, i)->name;
        if (strncmp(name, other, strlen(other)) == 0 && strcmp(name + strlen(other), "_after") == 0)
            return i;
    }
    return index;
}

operands operands_create(rn_device *device, rn_kernel *kernel, size_t side) {
    operands self = {kernel, .count = rn_kernel_describe(kernel)->param_count};
    for (uint32_t i = 0; i < self.count; i++) {
        const rn_param_info *param = rn_kernel_param(kernel, i);
        if (param->kind == RN_PARAM_VALUE)
            self.args[i] = rn_arg_float(0.001);
        else if (param->kind == RN_PARAM_TEXTURE)
            self.args[i] = new_texture(device);
        else if (owner_of(kernel, i) != i)
            self.args[i] = self.args[owner_of(kernel, i)];
        else
            self.args[i] = new_stream(device, param, param->kind == RN_PARAM_REDUCE ? 1 : side, i);
    }
    return self;
}

void operands_release(const operands *self) {
    for (size_t i = 0; i < self->count; i++) {
        if (self->args[i].kind == RN_ARG_TEXTURE)
            rn_texture_release(self->args[i].as.texture);
        else if (self->args[i].kind == RN_ARG_BUFFER && owner_of(self->kernel, i) == i)
            rn_buffer_release(self->args[i].as.buffer);
    }
}

static bool buffers_agree(rn_buffer *a, rn_buffer *b) {
    static unsigned char left[COMPARED_BYTES], right[COMPARED_BYTES];
    const size_t size_bytes = rn_buffer_describe(a)->size_bytes;
    for (size_t at = 0; at < size_bytes; at += COMPARED_BYTES) {
        const size_t part = size_bytes - at < COMPARED_BYTES ? size_bytes - at : COMPARED_BYTES;
        check(rn_buffer_read(NULL, a, at, part, left));
        check(rn_buffer_read(NULL, b, at, part, right));
        if (memcmp(left, right, part) != 0)
            return false;
    }
    return true;
}

bool operands_agree(const operands *a, const operands *b) {
    for (size_t i = 0; i < a->count; i++) {
        const rn_param_kind kind = rn_kernel_param(a->kernel, i)->kind;
        if ((kind == RN_PARAM_STREAM_OUT || kind == RN_PARAM_REDUCE) &&
            !buffers_agree(a->args[i].as.buffer, b->args[i].as.buffer))
            return false;
    }
    return true;
}
