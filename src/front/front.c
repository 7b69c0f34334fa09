/* The front end's entries. */
#include "front/front.h"

#include "front/lower.h"
#include "front/parser.h"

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

const kernel_signature *front_kernel_signature(const front_unit *unit, uint32_t kernel) {
    return &unit->kernels.items[kernel].signature;
}

ir_function *front_lower_kernel(front_unit *unit, uint32_t kernel) {
    kernel_definition *k = &unit->kernels.items[kernel];
    if (k->signature.error)
        arena_fail(unit->memory, RN_ERROR_SOURCE, "%s", k->signature.error);
    if (k->function->lacks_definitions)
        FAIL_AT(unit->memory, k->function->at, "'%s' uses something that is not linked in",
                k->function->name);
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
