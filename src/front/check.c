/* Makes expression nodes, and converts between types. */
#include "front/check.h"

#include "front/brook.h"
#include "front/cuda.h"

expr *expr_make(parser *p, expr_kind kind, const token *at, const type *t, expr *const *operands,
                uint32_t count) {
    expr *e = arena_alloc(p->memory, 1, sizeof *e + count * sizeof(expr *));
    e->kind = kind;
    e->type = t;
    e->at = at;
    e->count = count;
    e->is_constant = e->is_cheap = true;
    for (uint32_t i = 0; i < count; i++) {
        e->operands[i] = operands[i];
        e->is_constant &= operands[i]->is_constant;
        e->is_cheap &= operands[i]->is_cheap;
        expr_stand_above(p, e, operands[i]);
    }
    if (t->kind == TYPE_POINTER &&
        (type_space(t->base) == IR_GLOBAL || type_space(t->base) == IR_LOCAL))
        parser_note_beyond_streams(p, at);
    return e;
}

void expr_stand_above(parser *p, expr *e, const expr *operand) {
    if (operand->height >= MAX_EXPRESSION_HEIGHT)
        FAIL(p, e->at, "the expression chains more than the limit of %d operations",
             MAX_EXPRESSION_HEIGHT);
    if (operand->height >= e->height)
        e->height = (uint16_t)(operand->height + 1);
    if (!p->tallest || e->height > p->tallest->height)
        p->tallest = e;
}

expr *expr_must_run(expr *e) {
    e->is_constant = e->is_cheap = false;
    return e;
}

expr *expr_constant(parser *p, const token *at, const type *t, uint64_t bits) {
    expr *e = expr_make(p, EXPR_CONSTANT, at, t, NULL, 0);
    e->bits = bits;
    return e;
}

expr *expr_int(parser *p, const token *at, int32_t value) {
    return expr_constant(p, at, type_scalar(SCALAR_INT), (uint32_t)value);
}

bool expr_is_string(const expr *e) {
    return e->kind == EXPR_VARIABLE && e->variable->is_string;
}

/* Zero, or zero cast to `void *`. */
bool check_is_null(parser *p, const expr *e) {
    const type *t = e->type;
    if (e->kind == EXPR_CONVERT && t->kind == TYPE_POINTER && t->base->kind == TYPE_VOID &&
        (p->cuda || type_space(t->base) == IR_PRIVATE))
        e = e->operands[0];
    int64_t value = 0;
    return constant_integer(p->unit, e, &value) && value == 0;
}

expr *check_value(parser *p, expr *e) {
    if (e->type == &cuda_braces)
        FAIL(p, e->at, "braces cannot stand here");
    if (e->type->kind == TYPE_ARRAY)
        return check_decay(p, e);
    if (e->type->kind == TYPE_RECORD && !type_is_complete(e->type))
        FAIL(p, e->at, "'%s' is incomplete", SPELL(p, e->type));
    return e;
}

static bool is_pointer_in_space_of(const type *from, const type *to) {
    return from->kind == TYPE_POINTER && type_space(from->base) == type_space(to->base);
}

/* As in clang, pointers convert to others in the same address space whatever they point at. */
bool check_converts(parser *p, const expr *value, const type *to) {
    const type *from = value->type;
    if (type_same(from, to) || (p->symbols.is_brook && brook_converts(from, to)))
        return true;
    if (p->cuda && to->kind == TYPE_POINTER) /* C++ is stricter */
        return (from->kind == TYPE_POINTER && to->base->kind == TYPE_VOID) ||
               check_is_null(p, value);
    switch (to->kind) {
    case TYPE_NUMBER:
        return type_is_scalar_number(from) ||
               (from->kind == TYPE_POINTER && to->scalar == SCALAR_BOOL);
    case TYPE_POINTER: return is_pointer_in_space_of(from, to) || check_is_null(p, value);
    case TYPE_SAMPLER: return type_is_scalar_integer(from);
    case TYPE_EVENT: return check_is_null(p, value);
    default: return false;
    }
}

const char *check_conversion_hint(const type *from, const type *to) {
    if (from->kind == TYPE_POINTER && to->kind == TYPE_POINTER && !is_pointer_in_space_of(from, to))
        return ": the address spaces differ";
    if (type_is_vector(from) && type_is_vector(to) && from->count == to->count)
        return "; use a convert_ function";
    return "";
}

static _Noreturn void fail_conversion(parser *p, const token *at, const type *from,
                                      const type *to) {
    FAIL(p, at, "cannot convert '%s' to '%s'%s", SPELL(p, from), SPELL(p, to),
         check_conversion_hint(from, to));
}

expr *check_convert(parser *p, expr *e, const type *to) {
    if (e->type == &cuda_braces)
        e = cuda_parse_braces(p, e, to);
    if (to->is_reference)
        return cuda_bind_reference(p, e, to);
    e = check_value(p, e);
    if (type_same(e->type, to) && to->kind != TYPE_POINTER)
        return e;
    expr *constructed = p->cuda ? cuda_convert_by_constructor(p, e, to) : NULL;
    if (constructed)
        return constructed;
    if (!check_converts(p, e, to))
        fail_conversion(p, e->at, e->type, to);
    return EXPR(p, EXPR_CONVERT, e->at, to, e);
}

expr *check_cast(parser *p, const token *at, expr *e, const type *to) {
    expr *of_cuda = p->cuda ? cuda_check_cast(p, at, e, to) : NULL;
    if (of_cuda)
        return of_cuda;
    e = check_value(p, e);
    const type *from = e->type;
    bool is_allowed = to->kind == TYPE_VOID || check_converts(p, e, to) ||
                      (to->kind == TYPE_POINTER && type_is_scalar_integer(from)) ||
                      (from->kind == TYPE_POINTER && type_is_scalar_integer(to));
    if (!is_allowed)
        fail_conversion(p, at, from, to);
    /* In a vector of integers, true is -1. */
    if (type_is_vector(to) && !scalar_is_float(to->scalar) && from->scalar == SCALAR_BOOL &&
        !p->symbols.is_brook) {
        e = EXPR(p, EXPR_UNARY, at, type_scalar(SCALAR_INT), check_promoted_integer(p, e));
        e->op = TOKEN_MINUS;
    }
    return EXPR(p, EXPR_CONVERT, at, type_unqualified(p->memory, to), e);
}

expr *check_condition(parser *p, expr *e) {
    e = check_value(p, e);
    if (!type_is_scalar_number(e->type) && e->type->kind != TYPE_POINTER)
        FAIL(p, e->at, "a condition must be a scalar, not '%s'%s", SPELL(p, e->type),
             type_is_vector(e->type) ? "; use any() or all()" : "");
    return check_convert(p, e, type_scalar(SCALAR_BOOL));
}

scalar scalar_promoted(scalar s) {
    return s < SCALAR_INT ? SCALAR_INT : s;
}

scalar scalar_common(scalar a, scalar b) {
    return scalar_promoted(a > b ? a : b);
}

expr *check_promoted_integer(parser *p, expr *e) {
    if (!type_is_scalar_integer(e->type))
        FAIL(p, e->at, "expected an integer, not '%s'", SPELL(p, e->type));
    return check_convert(p, e, type_scalar(scalar_promoted(e->type->scalar)));
}

expr *check_vector(parser *p, const token *at, const type *t, expr_list parts, bool may_be_short) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < parts.count; i++) {
        uint32_t part_count =
            type_is_vector(parts.items[i]->type) ? parts.items[i]->type->count : 1;
        parts.items[i] = check_convert(p, parts.items[i], type_vector(t->scalar, part_count));
        count += part_count;
    }
    if (count > t->count || (count < t->count && !may_be_short))
        FAIL(p, at, "'%s' has %u components, but %u are given", SPELL(p, t), t->count, count);
    return expr_make(p, EXPR_VECTOR, at, type_vector(t->scalar, t->count), parts.items,
                     parts.count);
}
