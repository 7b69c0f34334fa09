/* Typing of objects and their parts: variables, pointers, elements, members and swizzles. */
#include "front/check.h"
#include "front/cuda.h"
#include "front/literal.h"

#include <string.h>

static bool is_part(const expr *e) {
    return e->kind == EXPR_MEMBER || e->kind == EXPR_ELEMENT || e->kind == EXPR_SWIZZLE;
}

/* The variable that `e` is, or is a part of; or null. */
static variable *root_variable(const expr *e) {
    while (is_part(e))
        e = e->operands[0];
    bool is_named = e->kind == EXPR_VARIABLE || e->kind == EXPR_COMPOUND_LITERAL ||
                    e->kind == EXPR_STREAM_ELEMENT;
    return is_named ? e->variable : NULL;
}

static void note_addressed(const expr *e) {
    variable *root = root_variable(e);
    if (root)
        root->is_addressed = true;
}

static const type *part_type(parser *p, const expr *whole, const type *part) {
    return type_qualified(p->memory, part, whole->type->qualifiers);
}

static expr *as_part(expr *part) {
    part->is_lvalue = part->operands[0]->is_lvalue;
    return part;
}

expr *check_variable(parser *p, const token *at, variable *v) {
    expr *e = expr_make(p, EXPR_VARIABLE, at, v->type, NULL, 0);
    e->variable = v;
    e->is_lvalue = true;
    e->is_constant = v->known_bits != NULL;
    e->is_cheap = type_space(v->type) != IR_LOCAL && !(v->type->qualifiers & QUALIFIER_VOLATILE);
    e->is_cheap &= !v->provision;
    if (v->provision || (type_space(v->type) == IR_CONSTANT && !v->data))
        parser_refer(p, (reference){.at = at, .variable = v});
    return v->type->is_reference ? cuda_follow(p, e) : e;
}

expr *check_compound_literal(parser *p, variable *v) {
    expr *e = expr_must_run(expr_make(p, EXPR_COMPOUND_LITERAL, v->at, v->type, NULL, 0));
    e->variable = v;
    e->is_lvalue = true;
    for (uint32_t i = 0; i < v->initializer->values.count; i++)
        if (v->initializer->values.items[i].value)
            expr_stand_above(p, e, v->initializer->values.items[i].value);
    return e;
}

expr *check_dereference(parser *p, const token *at, expr *pointer) {
    pointer = check_value(p, pointer);
    if (pointer->type->kind != TYPE_POINTER || pointer->type->base->kind == TYPE_VOID)
        FAIL(p, at, "cannot dereference '%s'", SPELL(p, pointer->type));
    expr *e = expr_must_run(EXPR(p, EXPR_DEREFERENCE, at, pointer->type->base, pointer));
    e->is_lvalue = true;
    return e;
}

static expr *address_as(parser *p, const token *at, expr *e, const type *pointee) {
    note_addressed(e);
    expr *address = EXPR(p, EXPR_ADDRESS, at, parser_pointer(p, at, pointee), e);
    address->is_constant = false;
    return address;
}

expr *check_address(parser *p, const token *at, expr *e) {
    if (is_part(e) && e->operands[0]->type->kind == TYPE_NUMBER)
        FAIL(p, at, "a vector's component has no address");
    if (!e->is_lvalue)
        FAIL(p, at, "this value has no address");
    return address_as(p, at, e, e->type);
}

/* An array in a struct that is only a value is given a private copy to point at. */
expr *check_decay(parser *p, expr *array) {
    const type *element = array->is_lvalue ? type_element(p->memory, array->type)
                                           : type_unqualified(p->memory, array->type->base);
    return address_as(p, array->at, array, element);
}

static expr *make_swizzle(parser *p, const token *at, expr *base, const uint8_t *components,
                          uint32_t count) {
    const type *t = part_type(p, base, type_vector(base->type->scalar, count));
    expr *e = as_part(EXPR(p, EXPR_SWIZZLE, at, t, base));
    memcpy(e->components, components, count);
    return e;
}

/* Indexing a vector is an extension of clang's. */
static expr *vector_element(parser *p, const token *at, expr *base, expr *index) {
    int64_t known = 0;
    if (constant_integer(p->unit, index, &known)) {
        if (known < 0 || known >= base->type->count)
            FAIL(p, at, "this index is outside '%s'", SPELL(p, base->type));
        return make_swizzle(p, at, base, &(uint8_t){(uint8_t)known}, 1);
    }
    const type *t = part_type(p, base, type_scalar(base->type->scalar));
    expr *e = expr_must_run(as_part(EXPR(p, EXPR_ELEMENT, at, t, base, index)));
    e->is_lvalue &= base->kind != EXPR_SWIZZLE;
    note_addressed(base);
    return e;
}

/* An array is indexed without decaying, so that its address is not taken. */
expr *check_index(parser *p, const token *at, expr *base, expr *index) {
    if (type_is_scalar_integer(base->type) && index->type->base)
        return check_index(p, at, index, base);
    if (!base->type->base && !type_is_vector(base->type))
        FAIL(p, at, "cannot index '%s'", SPELL(p, base->type));
    if (p->symbols.is_brook && type_is_scalar_number(index->type) &&
        scalar_is_float(index->type->scalar))
        index = check_convert(p, index, type_scalar(SCALAR_INT));
    index = check_promoted_integer(p, index);
    if (base->type->kind == TYPE_POINTER)
        return check_dereference(p, at, check_binary(p, at, TOKEN_PLUS, base, index));
    if (base->type->kind == TYPE_NUMBER)
        return vector_element(p, at, base, index);
    const type *element = type_element(p->memory, base->type);
    return expr_must_run(as_part(EXPR(p, EXPR_ELEMENT, at, element, base, index)));
}

/* .lo, .hi, .even and .odd. A vector of three counts as one of four. */
static uint32_t read_half_selector(const char *name, uint32_t size, uint8_t *components) {
    bool is_alternating = strcmp(name, "even") == 0 || strcmp(name, "odd") == 0;
    if (!is_alternating && strcmp(name, "lo") != 0 && strcmp(name, "hi") != 0)
        return 0;
    uint32_t count = (size + 1) / 2;
    for (uint32_t i = 0; i < count; i++)
        components[i] =
            (uint8_t)(is_alternating ? 2 * i + (name[0] == 'o') : i + (name[0] == 'h') * count);
    return count;
}

/* .xyzw, .rgba and .s0123. Gives 0 if the name is none of them. */
static uint32_t read_listed_selector(const char *name, uint32_t size, uint8_t *components) {
    bool is_numeric = name[0] == 's' || name[0] == 'S';
    const char *letters = strchr("xyzw", name[0]) ? "xyzw" : "rgba";
    uint32_t count = 0;
    for (name += is_numeric; *name; name++) {
        const char *letter = strchr(letters, *name);
        uint32_t component = is_numeric ? literal_digit(*name)
                             : letter   ? (uint32_t)(letter - letters)
                                        : size;
        if (component >= size || count == MAX_COMPONENTS)
            return 0;
        components[count++] = (uint8_t)component;
    }
    return count;
}

static expr *check_swizzle(parser *p, expr *base, const token *name) {
    uint8_t components[MAX_COMPONENTS];
    uint32_t count = read_half_selector(name->symbol->name, base->type->count, components);
    if (!count)
        count = read_listed_selector(name->symbol->name, base->type->count, components);
    if (count != 1 && !type_is_vector_size(count))
        FAIL(p, name, "'%s' has no components '.%s'", SPELL(p, base->type), name->symbol->name);
    return make_swizzle(p, name, base, components, count);
}

const member *check_find_member(parser *p, const type *t, const token *name) {
    if (t->kind == TYPE_RECORD && !type_is_complete(t))
        FAIL(p, name, "'%s' is incomplete", SPELL(p, t));
    const member *m = t->kind == TYPE_RECORD ? record_find(t->record, name->symbol) : NULL;
    if (!m)
        FAIL(p, name, "'%s' has no member '%s'%s", SPELL(p, t), name->symbol->name,
             t->kind == TYPE_POINTER ? "; use '->'" : "");
    return m;
}

expr *check_member(parser *p, expr *base, const token *name) {
    if (type_is_vector(base->type) || (p->symbols.is_brook && base->type->kind == TYPE_NUMBER))
        return check_swizzle(p, base, name);
    for (;;) {
        const member *m = check_find_member(p, base->type, name);
        base = as_part(EXPR(p, EXPR_MEMBER, name, part_type(p, base, m->type), base));
        base->offset_bytes = m->offset_bytes;
        if (m->name)
            return base;
    }
}

static bool repeats_a_component(const expr *e) {
    for (; e->kind == EXPR_SWIZZLE; e = e->operands[0])
        for (uint32_t i = 1; i < e->type->count; i++)
            if (memchr(e->components, e->components[i], i))
                return true;
    return false;
}

void check_assignable(parser *p, const token *at, const expr *target) {
    const type *t = target->type;
    variable *root = root_variable(target);
    if (!target->is_lvalue)
        FAIL(p, at, "the left side is a value, which cannot be assigned");
    if (t->kind == TYPE_ARRAY || t->kind == TYPE_IMAGE || !type_is_complete(t))
        FAIL(p, at, "cannot assign to '%s'", SPELL(p, t));
    if ((t->qualifiers & (QUALIFIER_CONST | QUALIFIER_CONSTANT)) && root)
        FAIL(p, at, "cannot assign to '%s', which is read-only", root->name);
    if (t->qualifiers & (QUALIFIER_CONST | QUALIFIER_CONSTANT))
        FAIL(p, at, "cannot assign through a pointer to read-only data");
    if (repeats_a_component(target))
        FAIL(p, at, "cannot assign to a swizzle that repeats a component");
    if (p->function && (t->qualifiers & QUALIFIER_VOLATILE) &&
        (t->qualifiers & (QUALIFIER_LOCAL | QUALIFIER_GENERIC)))
        p->function->stores_volatile = true;
    if (root)
        root->is_assigned = true;
}
