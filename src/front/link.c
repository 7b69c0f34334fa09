/* Joins declarations to definitions across sources, and checks what each kernel reaches. */
#include "front/ast.h"
#include "front/bounds.h"

#include <string.h>

/* Overloads are told apart by their parameters. */
static const char *link_name(arena *memory, const function *f) {
    if (!f->is_overloadable)
        return f->name;
    text name = {.memory = memory};
    text_add(&name, f->name);
    for (uint32_t i = 0; i < f->params.count; i++) {
        const type *t = f->params.items[i]->type;
        for (; t->base; t = t->base)
            text_printf(&name, " *%u.%d", t->count, (int)type_space(t->base));
        text_printf(&name, " %d.%d.%u.%d.%s", (int)t->kind, (int)t->scalar, t->count, (int)t->shape,
                    t->record ? type_spell(memory, t) : "");
    }
    return text_string(&name);
}

static reference *external(front_unit *unit, const char *name) {
    uint32_t index = names_intern(unit->memory, &unit->external_names, name, strlen(name));
    if (index == unit->externals.count)
        VEC_PUSH(unit->memory, &unit->externals, (reference){0});
    return &unit->externals.items[index];
}

function *link_find(const front_unit *unit, const char *name) {
    uint32_t index = 0;
    bool is_known = names_find(&unit->external_names, name, strlen(name), &index);
    return is_known ? unit->externals.items[index].function : NULL;
}

/* Inline functions and samplers stand in headers, so each source may have its own. */
static void publish(front_unit *unit, const char *name, reference definition, bool may_repeat) {
    reference *slot = external(unit, name);
    if (slot->at && !may_repeat && !(slot->function && slot->function->is_inline))
        FAIL_AT(unit->memory, definition.at, "'%s' is also defined in %s",
                definition.at->symbol->name, slot->at->place.file->name);
    if (!slot->at || !may_repeat)
        *slot = definition;
}

/* Each source has its own copy of a struct, so those are compared by layout. */
static bool types_agree(const type *a, const type *b) {
    if (a->kind != b->kind)
        return false;
    if (a->kind == TYPE_POINTER)
        return type_space(a->base) == type_space(b->base);
    if (a->kind == TYPE_ARRAY)
        return (a->is_unsized || a->count == b->count) && types_agree(a->base, b->base);
    if (a->kind == TYPE_RECORD)
        return type_size(a) == type_size(b) && type_align(a) == type_align(b);
    return type_same(a, b);
}

static bool functions_agree(const function *declared, const function *defined) {
    bool agree = declared->params.count == defined->params.count &&
                 types_agree(declared->result, defined->result);
    for (uint32_t i = 0; agree && i < declared->params.count; i++)
        agree = types_agree(declared->params.items[i]->type, defined->params.items[i]->type) &&
                declared->params.items[i]->stream == defined->params.items[i]->stream &&
                declared->params.items[i]->gather_rank == defined->params.items[i]->gather_rank;
    return agree;
}

static _Noreturn void fail_disagreement(front_unit *unit, const token *at, const reference *found) {
    FAIL_AT(unit->memory, at, "'%s' is defined with another type in %s", at->symbol->name,
            found->at->place.file->name);
}

static void resolve_function(front_unit *unit, function *f) {
    const reference *found = external(unit, link_name(unit->memory, f));
    if (found->at && !(found->function && functions_agree(f, found->function)))
        fail_disagreement(unit, f->at, found);
    f->definition = found->function;
}

static void resolve_variable(front_unit *unit, variable *v) {
    const reference *found = external(unit, v->name);
    if (found->at && !(found->variable && types_agree(v->type, found->variable->type)))
        fail_disagreement(unit, v->at, found);
    v->data = found->variable ? found->variable->data : NULL;
}

static _Noreturn void fail_undefined(front_unit *unit, const token *at) {
    FAIL_AT(unit->memory, at, "'%s' is declared but never defined", at->symbol->name);
}

static void provide(front_unit *unit, function *f, const variable *v) {
    for (uint32_t i = 0; i < f->provided.count; i++)
        if (f->provided.items[i].variable == v)
            return;
    if (f->provided.count == MAX_PROVIDED)
        FAIL_AT(unit->memory, f->at,
                "'%s' uses more than the limit of %d variables in device or "
                "shared memory",
                f->name, MAX_PROVIDED);
    VEC_PUSH(unit->memory, &f->provided, (provided){.variable = v});
}

/* `depth` counts the callers, and f->call_depth the longest chain from f. */
static void check_reach(front_unit *unit, function *f, uint32_t depth) {
    f->being_linked_in = unit->link_round;
    uint32_t deepest = 0;
    for (uint32_t i = 0; i < f->references.count; i++) {
        const reference *mention = &f->references.items[i];
        function *callee = mention->function ? mention->function->definition : NULL;
        if (mention->variable && mention->variable->provision) {
            provide(unit, f, mention->variable);
            continue;
        }
        bool is_defined = mention->variable ? !!mention->variable->data : callee || f->is_library;
        if (!is_defined && !f->is_partial)
            fail_undefined(unit, mention->at);
        f->lacks_definitions |= !is_defined;
        if (!callee)
            continue;
        if (callee->being_linked_in == unit->link_round)
            FAIL_AT(unit->memory, mention->at, "'%s' calls itself; recursion is not supported",
                    callee->name);
        if (!callee->call_depth && depth < MAX_CALL_DEPTH)
            check_reach(unit, callee, depth + 1);
        if (!callee->call_depth || depth + callee->call_depth > MAX_CALL_DEPTH)
            FAIL_AT(unit->memory, mention->at, "calls nest deeper than the limit of %d",
                    MAX_CALL_DEPTH);
        deepest = callee->call_depth > deepest ? callee->call_depth : deepest;
        f->lacks_definitions |= callee->lacks_definitions;
        f->stores_volatile |= callee->stores_volatile;
        f->uses_indexof |= callee->uses_indexof;
        f->uses_subgroups |= callee->uses_subgroups;
        for (uint32_t j = 0; j < callee->provided.count; j++)
            provide(unit, f, callee->provided.items[j].variable);
        if (!f->beyond_streams)
            f->beyond_streams = callee->beyond_streams;
        if (!f->uses_position)
            f->uses_position = callee->uses_position;
    }
    f->call_depth = deepest + 1;
    f->being_linked_in = 0;
}

void link_check(front_unit *unit, function *f) {
    unit->link_round++; /* an earlier check may have failed half way */
    if (!f->call_depth)
        check_reach(unit, f, 0);
}

static void publish_all(front_unit *unit) {
    for (uint32_t i = 0; i < unit->functions.count; i++) {
        function *f = unit->functions.items[i];
        if (f->is_defined)
            f->definition = f;
        f->is_inline &= !f->is_kernel;
        if (f->is_defined && (!f->is_static || f->is_library))
            publish(unit, link_name(unit->memory, f), (reference){.at = f->at, .function = f},
                    f->is_inline);
    }
    for (uint32_t i = 0; i < unit->globals.count; i++) {
        variable *v = unit->globals.items[i];
        if (v->data && !v->is_static)
            publish(unit, v->name, (reference){.at = v->at, .variable = v},
                    v->type->kind == TYPE_SAMPLER);
    }
}

static void check_stream_rules(front_unit *unit, kernel_definition *k) {
    const function *f = k->function;
    if (k->signature.is_stream && f->beyond_streams)
        FAIL_AT(unit->memory, f->beyond_streams,
                "the stream kernel '%s' cannot use global or local memory, or its work-group; it "
                "has gathers, and instance() in place of work-item ids",
                f->name);
    if (f->uses_position && (!k->signature.is_stream || f->is_reduction))
        FAIL_AT(unit->memory, f->uses_position, "'%s' has no meaning in '%s', which is %s",
                f->uses_position->symbol->name, f->name,
                f->is_reduction ? "a reduce kernel" : "not a stream kernel");
    k->signature.uses_indexof = f->uses_indexof;
    k->signature.uses_position = f->uses_position != NULL;
}

void link_unit(front_unit *unit) {
    publish_all(unit);
    for (uint32_t i = 0; i < unit->functions.count; i++)
        if (!unit->functions.items[i]->is_defined && !unit->functions.items[i]->is_static)
            resolve_function(unit, unit->functions.items[i]);
    for (uint32_t i = 0; i < unit->globals.count; i++)
        if (!unit->globals.items[i]->data && !unit->globals.items[i]->is_static)
            resolve_variable(unit, unit->globals.items[i]);
    for (uint32_t i = 0; i < unit->kernels.count; i++) {
        kernel_definition *k = &unit->kernels.items[i];
        if (k->signature.error)
            continue;
        link_check(unit, k->function);
        check_stream_rules(unit, k);
    }
}
