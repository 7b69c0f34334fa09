/* The front end's entries. */
#include "front/front.h"

#include "front/stream.h"

#include <string.h>

front_unit *front_parse(arena *memory, const front_source *sources, uint32_t source_count) {
    front_unit *unit = ARENA_NEW(memory, front_unit);
    unit->memory = memory;
    for (uint32_t i = 0; i < source_count; i++)
        parse_source(unit, &sources[i]);
    link_unit(unit);
    return unit;
}

void front_digest(const front_unit *unit, uint64_t digest[2]) {
    digest[0] = unit->inputs.digest[0];
    digest[1] = unit->inputs.digest[1];
}

const source_file *front_included_files(const front_unit *unit, uint32_t *count) {
    *count = unit->inputs.files.count;
    return unit->inputs.files.items;
}

const front_variable *front_variables(const front_unit *unit, uint32_t *count) {
    *count = unit->variables.count;
    return unit->variables.items;
}

uint32_t front_kernel_count(const front_unit *unit) {
    return unit->kernels.count;
}

static kernel_definition *definition(const front_unit *unit, uint32_t kernel) {
    return kernel < unit->kernels.count ? &unit->kernels.items[kernel]
                                        : &unit->stream_entries.items[kernel - unit->kernels.count];
}

const kernel_signature *front_kernel_signature(const front_unit *unit, uint32_t kernel) {
    return &definition(unit, kernel)->signature;
}

static void check_is_whole(front_unit *unit, const kernel_definition *k) {
    if (k->signature.error)
        arena_fail(unit->memory, RN_ERROR_SOURCE, "%s", k->signature.error);
    if (k->function->lacks_definitions)
        FAIL_AT(unit->memory, k->function->at, "'%s' uses something that is not linked in",
                k->function->name);
}

uint32_t front_stream_entry(front_unit *unit, uint32_t kernel, const stream_form *form) {
    const kernel_definition *k = definition(unit, kernel);
    check_is_whole(unit, k);
    for (uint32_t i = 0; i < unit->stream_entries.count; i++) {
        const kernel_definition *made = &unit->stream_entries.items[i];
        if (made->function == k->function && memcmp(made->signature.form, form, sizeof *form) == 0)
            return unit->kernels.count + i;
    }
    kernel_definition made = stream_make_entry(unit, k, form);
    VEC_PUSH(unit->memory, &unit->stream_entries, made);
    return unit->kernels.count + unit->stream_entries.count - 1;
}

uint32_t front_plain_entry(front_unit *unit, uint32_t kernel) {
    const kernel_signature *signature = front_kernel_signature(unit, kernel);
    if (!signature->is_stream || signature->form)
        return kernel;
    stream_form form = {.run = 1, .axis_count = signature->uses_position ? STREAM_MAX_RANK : 1};
    if (signature->is_reduction)
        form = (stream_form){.work = STREAM_FOLD_ITEMS,
                             .run = 1,
                             .axis_count = 1,
                             .channels = 1,
                             .block_rank = 1,
                             .leaf_count = 4,
                             .leaf_width = 4,
                             .resized_count = 1};
    for (uint32_t i = 0; signature->is_reduction && i < signature->param_count; i++)
        if (signature->params[i].role == KERNEL_STREAM_IN)
            form.resized[0] = (stream_resized){signature->params[i].number.stream, .repeat = 1};
    return front_stream_entry(unit, kernel, &form);
}

ir_function *front_lower_kernel(front_unit *unit, uint32_t kernel) {
    kernel_definition *k = definition(unit, front_plain_entry(unit, kernel));
    check_is_whole(unit, k);
    if (!k->entry)
        k->entry = lower_kernel(unit, k->function);
    return k->entry;
}

ir_function *front_lower_function(front_unit *unit, const char *name) {
    function *f = link_find(unit, name);
    if (!f)
        return NULL;
    link_check(unit, f);
    return lower_function(unit, f);
}
