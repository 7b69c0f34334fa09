/* The rules for a stream kernel's parameters. */
#include "front/stream.h"

bool stream_has_param(const function *f, stream_role role) {
    for (uint32_t i = 0; i < f->params.count; i++) {
        stream_role own = f->params.items[i]->stream;
        if (own != STREAM_NONE && (role == STREAM_NONE || own == role))
            return true;
    }
    return false;
}

/* Structs may hold each other many times over, so each is looked at once. */
static bool is_plain_data(const type *t) {
    if (!type_is_complete(t) || !type_size(t))
        return false;
    if (t->kind != TYPE_RECORD)
        return t->kind == TYPE_ARRAY ? is_plain_data(t->base) : t->kind == TYPE_NUMBER;
    for (uint32_t i = 0; !t->record->is_plain_data && i < t->record->members.count; i++)
        if (!is_plain_data(t->record->members.items[i].type))
            return false;
    t->record->is_plain_data = true;
    return true;
}

void stream_check_element(parser *p, const variable *v) {
    if (v->type->kind == TYPE_ARRAY || !is_plain_data(v->type))
        FAIL(p, v->at,
             "a stream's elements must be numbers, vectors or structs, without pointers or empty "
             "arrays");
}

static void check_reduction(arena *memory, const function *f) {
    const variable *input = NULL, *result = NULL;
    for (uint32_t i = 0; i < f->params.count; i++) {
        const variable *v = f->params.items[i];
        if (v->stream == STREAM_NONE || v->stream == STREAM_GATHER)
            continue;
        const variable **role = v->stream == STREAM_IN ? &input : &result;
        if (*role || v->stream == STREAM_OUT || v->stream == STREAM_SCATTER)
            FAIL_AT(memory, v->at,
                    "a reduce kernel has one input stream and one 'reduce' result; its other "
                    "parameters are values, gathers or textures");
        *role = v;
    }
    if (!input || !result)
        FAIL_AT(memory, f->at,
                "a reduce kernel needs an input and a result, as in (float a<>, reduce float r<>)");
    if (!type_same(input->type, result->type))
        FAIL_AT(memory, result->at,
                "partial results are folded like elements, so '%s' must have the type of '%s', "
                "which is '%s'",
                result->name, input->name, type_spell_plain(memory, input->type));
}

void stream_check_kernel(arena *memory, const function *f) {
    if (f->is_reduction)
        check_reduction(memory, f);
    else if (!stream_has_param(f, STREAM_OUT) && !stream_has_param(f, STREAM_SCATTER))
        FAIL_AT(memory, f->at, "a stream kernel needs an output, such as 'out float r<>'");
    if (f->required_local_size[0])
        FAIL_AT(memory, f->at,
                "a stream kernel has no work-groups, so it cannot require their size");
    for (uint32_t i = 0, streams = 0; i < f->params.count; i++) {
        const variable *v = f->params.items[i];
        if (v->type->kind == TYPE_POINTER)
            FAIL_AT(memory, v->at,
                    "a stream kernel cannot take a pointer; use a gather, as in 'float a[]'");
        if (v->type->qualifiers & (QUALIFIER_WRITE_ONLY | QUALIFIER_READ_WRITE))
            FAIL_AT(memory, v->at, "a stream kernel can write only to its output streams");
        streams += v->stream != STREAM_NONE;
        if (streams > STREAM_MAX_STREAMS)
            FAIL_AT(memory, v->at, "there are more than the limit of %d streams",
                    STREAM_MAX_STREAMS);
    }
}
