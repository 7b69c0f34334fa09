/* Finds a call's program by a hash of all that source.c would write, without writing it. */
#include "algo/call.h"

#include <string.h>

enum {
    RECIPE_BYTES = 1024,
    MOST_SHORT_COUNT = 1 << 30, /* leaves 32-bit positions room to run past the end */
};

typedef struct recipe {
    algo_key key; /* of what has left `bytes` */
    size_t length;
    unsigned char bytes[RECIPE_BYTES];
} recipe;

static void flush(recipe *self) {
    self->key = algo_key_add(self->key, self->bytes, self->length);
    self->length = 0;
}

static void add_number(recipe *self, uint64_t number) {
    if (self->length + sizeof number > RECIPE_BYTES)
        flush(self);
    memcpy(self->bytes + self->length, &number, sizeof number);
    self->length += sizeof number;
}

/* The library's own names are literals, which their addresses tell apart. */
static void add_name(recipe *self, const char *name) {
    add_number(self, (uintptr_t)name);
}

static void add_text(recipe *self, const char *text) {
    const size_t length = text ? strlen(text) : 0;
    add_number(self, text ? length + 1 : 0);
    if (length)
        self->key = algo_key_add(self->key, text, length);
}

static void add_type(recipe *self, algo_type type) {
    add_number(self, (uint64_t)type.size_bytes << 32 | type.components << 8 | type.scalar);
}

static void add_chain(recipe *self, const algo_chain *chain) {
    const rn_input *input = chain->input;
    add_name(self, chain->name);
    add_type(self, chain->type);
    add_text(self, input->type_name);
    add_number(self, input->step_count << 3 | (chain->buffer ? 4U : 0) |
                         (chain->limits[0] ? 2U : 0) | (chain->limits[1] ? 1U : 0));
    for (const rn_step *step = input->steps; step < input->steps + input->step_count; step++) {
        add_number(self, step->kind);
        add_text(self, step->text);
        if (step->kind == RN_STEP_ZIP)
            add_type(self, algo_type_of(step->value.as.buffer));
    }
}

bool algo_is_long(const algo_call *call) {
    bool is_long = call->tuning->is_always_long;
    for (uint32_t i = 0; i < call->chain_count; i++)
        is_long |= call->chains[i].bound > MOST_SHORT_COUNT;
    return is_long;
}

static algo_key key_of(const algo_call *call, const char *file) {
    recipe self;
    self.key = (algo_key){{1}};
    self.length = 0;
    add_name(&self, file);
    add_text(&self, call->desc->source);
    add_number(&self, call->chain_count << 16 | call->target_count << 8 |
                          (uint32_t)call->is_aligned << 1 | algo_is_long(call));
    for (uint32_t i = 0; i < call->chain_count; i++)
        add_chain(&self, &call->chains[i]);
    for (const algo_target *to = call->targets; to < call->targets + call->target_count; to++) {
        add_name(&self, to->buffer ? to->name : NULL);
        add_name(&self, to->need.typed_like ? to->need.typed_like->name : NULL);
        add_type(&self, to->type);
    }
    for (const algo_definition *d = call->defines; d < call->defines + call->define_count; d++) {
        add_name(&self, d->name);
        if (d->kind == ALGO_NUMBER)
            add_number(&self, d->number);
        else
            add_text(&self, d->text);
    }
    flush(&self);
    return self.key;
}

rn_status algo_find_program(algo_call *call, const char *file) {
    const algo_key key = key_of(call, file);
    call->file = file;
    call->program = algo_program_find(call->device, key);
    return call->program ? RN_OK : algo_make_program(call, file, key, &call->program);
}

size_t algo_input_args(const algo_call *call, rn_arg *args) {
    rn_arg *next = args;
    for (const algo_chain *chain = call->chains; chain < call->chains + call->chain_count;
         chain++) {
        algo_set_number(next++, chain->bound);
        if (chain->buffer)
            algo_set_buffer(next++, chain->buffer);
        for (size_t i = 0; i < 2; i++)
            if (chain->limits[i])
                algo_set_buffer(next++, chain->limits[i]);
        for (uint32_t i = 0; i < chain->input->step_count; i++)
            if (chain->input->steps[i].kind >= RN_STEP_ZIP)
                *next++ = chain->extras[i] ? rn_arg_buffer(chain->extras[i])
                                           : chain->input->steps[i].value;
    }
    return (size_t)(next - args);
}
