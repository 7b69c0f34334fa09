/* Typing of operators. Scalars are promoted as in C; vectors never are. */
#include "front/brook.h"
#include "front/check.h"
#include "front/cuda.h"

static _Noreturn void fail_operands(parser *p, const token *at, const expr *left,
                                    const expr *right) {
    FAIL(p, at, "'%s' does not apply to '%s' and '%s'", token_kind_spelling(at->kind),
         SPELL(p, left->type), SPELL(p, right->type));
}

static expr *with_op(expr *e, token_kind op) {
    e->op = op;
    return e;
}

const type *check_truth_type(const type *operand) {
    if (!type_is_vector(operand))
        return type_scalar(SCALAR_INT);
    return type_vector(scalar_integer(scalars[operand->scalar].bytes, true), operand->count);
}

static const type *promoted_type(const type *t) {
    return type_vector(t->count > 1 ? t->scalar : scalar_promoted(t->scalar), t->count);
}

/* The type that two numbers are brought to, or null. */
static const type *common_type(const type *a, const type *b) {
    if (a->kind != TYPE_NUMBER || b->kind != TYPE_NUMBER)
        return NULL;
    if (a->count == 1 && b->count == 1)
        return type_scalar(scalar_common(a->scalar, b->scalar));
    if (a->count == 1)
        return common_type(b, a);
    bool fits =
        b->count == 1 ? scalar_is_float(a->scalar) || !scalar_is_float(b->scalar) : type_same(a, b);
    return fits ? promoted_type(a) : NULL;
}

static expr *is_nonzero(parser *p, const token *at, expr *e) {
    return check_binary(p, at, TOKEN_NOT_EQUAL, e, expr_int(p, at, 0));
}

expr *check_unary(parser *p, const token *op, expr *operand) {
    if (p->cuda && operand->type->record)
        return cuda_check_operator(p, op, op->kind, operand, NULL);
    operand = check_value(p, operand);
    const type *t = operand->type;
    if (op->kind == TOKEN_NOT && (t->kind == TYPE_NUMBER || t->kind == TYPE_POINTER))
        return check_binary(p, op, TOKEN_EQUAL, operand, expr_int(p, op, 0));
    if (t->kind != TYPE_NUMBER || (op->kind == TOKEN_TILDE && scalar_is_float(t->scalar)))
        FAIL(p, op, "'%s' does not apply to '%s'", token_kind_spelling(op->kind), SPELL(p, t));
    t = promoted_type(t);
    return with_op(EXPR(p, EXPR_UNARY, op, t, check_convert(p, operand, t)), op->kind);
}

/* On vectors both sides always run. */
static expr *check_logical(parser *p, const token *at, token_kind op, expr *left, expr *right) {
    if (!type_is_vector(left->type) && !type_is_vector(right->type)) {
        left = check_condition(p, left);
        right = check_condition(p, right);
        expr *e = with_op(EXPR(p, EXPR_LOGICAL, at, left->type, left, right), op);
        return p->cuda ? e : check_convert(p, e, type_scalar(SCALAR_INT));
    }
    const type *t = common_type(left->type, right->type);
    if (!t)
        fail_operands(p, at, left, right);
    left = is_nonzero(p, at, check_convert(p, left, t));
    right = is_nonzero(p, at, check_convert(p, right, t));
    return check_binary(p, at, op == TOKEN_AND_AND ? TOKEN_AND : TOKEN_OR, left, right);
}

static expr *check_shift(parser *p, const token *at, token_kind op, expr *left, expr *right) {
    const type *a = left->type;
    const type *b = right->type;
    if (a->kind != TYPE_NUMBER || b->kind != TYPE_NUMBER || scalar_is_float(a->scalar) ||
        scalar_is_float(b->scalar) || (b->count > 1 && b->count != a->count))
        fail_operands(p, at, left, right);
    const type *t = promoted_type(a);
    left = check_convert(p, left, t);
    right = EXPR(p, EXPR_CONVERT, at, t, right);
    return with_op(EXPR(p, EXPR_BINARY, at, t, left, right), op);
}

static bool is_comparison(token_kind op) {
    return token_precedence(op) == token_precedence(TOKEN_EQUAL) ||
           token_precedence(op) == token_precedence(TOKEN_LESS);
}

/* The type that two pointers, or a pointer and null, are brought to; or null. */
static const type *common_pointer(parser *p, const expr *a, const expr *b) {
    if (a->type->kind == TYPE_POINTER && !check_is_null(p, a) && check_converts(p, b, a->type))
        return a->type;
    if (b->type->kind == TYPE_POINTER && check_converts(p, a, b->type))
        return b->type;
    return a->type->kind == TYPE_POINTER && check_is_null(p, b) ? a->type : NULL;
}

static void check_pointee_size(parser *p, const token *at, const type *pointer) {
    if (!type_is_complete(pointer->base) && pointer->base->kind != TYPE_VOID)
        FAIL(p, at, "'%s' is incomplete", SPELL(p, pointer->base));
}

static expr *check_pointers(parser *p, const token *at, token_kind op, expr *left, expr *right) {
    if (op == TOKEN_PLUS && right->type->kind == TYPE_POINTER && type_is_scalar_integer(left->type))
        return check_pointers(p, at, op, right, left);
    if ((op == TOKEN_PLUS || op == TOKEN_MINUS) && type_is_scalar_integer(right->type)) {
        check_pointee_size(p, at, left->type);
        const type *t = type_unqualified(p->memory, left->type);
        right = check_promoted_integer(p, right);
        return with_op(EXPR(p, EXPR_POINTER_STEP, at, t, left, right), op);
    }
    if (op == TOKEN_MINUS && type_same(left->type, right->type)) {
        check_pointee_size(p, at, left->type);
        return EXPR(p, EXPR_POINTER_DIFFERENCE, at, type_scalar(SCALAR_LONG), left, right);
    }
    if (!is_comparison(op) || !common_pointer(p, left, right))
        fail_operands(p, at, left, right);
    const type *address = type_scalar(SCALAR_ULONG);
    left = check_cast(p, at, left, address);
    return check_binary(p, at, op, left, check_cast(p, at, right, address));
}

expr *check_binary(parser *p, const token *at, token_kind op, expr *left, expr *right) {
    if (p->cuda && (left->type->record || right->type->record))
        return cuda_check_operator(p, at, op, left, right);
    left = check_value(p, left);
    right = check_value(p, right);
    if (p->symbols.is_brook)
        brook_balance(p, &left, &right);
    expr *remainder =
        p->symbols.is_brook && op == TOKEN_PERCENT ? brook_remainder(p, at, left, right) : NULL;
    if (remainder)
        return remainder;
    if (op == TOKEN_AND_AND || op == TOKEN_OR_OR)
        return check_logical(p, at, op, left, right);
    if (op == TOKEN_SHIFT_LEFT || op == TOKEN_SHIFT_RIGHT)
        return check_shift(p, at, op, left, right);
    if (left->type->kind == TYPE_POINTER || right->type->kind == TYPE_POINTER)
        return check_pointers(p, at, op, left, right);
    const type *t = common_type(left->type, right->type);
    bool needs_integers =
        op == TOKEN_PERCENT || op == TOKEN_AND || op == TOKEN_OR || op == TOKEN_XOR;
    if (!t || (needs_integers && scalar_is_float(t->scalar)))
        fail_operands(p, at, left, right);
    left = check_convert(p, left, t);
    right = check_convert(p, right, t);
    const type *result = is_comparison(op) ? check_truth_type(t) : t;
    if (is_comparison(op) && p->cuda && !type_is_vector(t))
        result = type_scalar(SCALAR_BOOL);
    expr *e = with_op(EXPR(p, EXPR_BINARY, at, result, left, right), op);
    return is_comparison(op) && p->symbols.is_brook ? brook_truth(p, e) : e;
}

static const type *choice_type(parser *p, const expr *first, const expr *second) {
    const type *a = first->type;
    if (a->kind == TYPE_POINTER || second->type->kind == TYPE_POINTER)
        return common_pointer(p, first, second);
    if (a->kind == TYPE_NUMBER && !(p->cuda && type_same(a, second->type)))
        return common_type(a, second->type);
    if (!type_same(a, second->type))
        return NULL;
    return a->kind == TYPE_IMAGE ? a : type_unqualified(p->memory, a);
}

/* With a vector condition, scalar choices are spread without being promoted. */
static const type *vector_choice_type(parser *p, const token *at, const type *mask, const type *a,
                                      const type *b) {
    const type *t = common_type(a, b);
    if (t && t->count == 1)
        t = type_vector(a->scalar == b->scalar && a->scalar != SCALAR_BOOL ? a->scalar : t->scalar,
                        mask->count);
    if (t && (t->count != mask->count || scalar_is_float(mask->scalar)))
        FAIL(p, at, "'%s' cannot choose between values of '%s'", SPELL(p, mask), SPELL(p, t));
    return t;
}

expr *check_conditional(parser *p, const token *at, expr *condition, expr *first, expr *second) {
    if (first->type->kind == TYPE_IMAGE && p->cuda)
        FAIL(p, at, "'?:' cannot choose a texture object; use 'if'");
    first = check_value(p, first);
    second = check_value(p, second);
    if (p->symbols.is_brook) {
        brook_balance(p, &first, &second);
        condition = type_is_vector(condition->type) ? brook_mask(p, condition) : condition;
    }
    const type *t = NULL;
    if (type_is_vector(condition->type)) {
        t = vector_choice_type(p, at, condition->type, first->type, second->type);
    } else {
        condition = check_condition(p, condition);
        t = choice_type(p, first, second);
    }
    if (!t)
        fail_operands(p, at, first, second);
    first = check_convert(p, first, t);
    second = check_convert(p, second, t);
    expr *e = EXPR(p, EXPR_CONDITIONAL, at, t, condition, first, second);
    return t->kind == TYPE_RECORD ? expr_must_run(e) : e;
}

expr *check_comma(parser *p, const token *at, expr *left, expr *right) {
    left = check_value(p, left);
    right = check_value(p, right);
    return expr_must_run(EXPR(p, EXPR_COMMA, at, right->type, left, right));
}

expr *check_assign(parser *p, const token *at, expr *target, expr *value) {
    check_assignable(p, at, target);
    value = check_convert(p, value, target->type);
    return expr_must_run(EXPR(p, EXPR_ASSIGN, at, target->type, target, value));
}

static expr *placeholder(parser *p, expr_kind kind, const expr *meant) {
    return expr_must_run(expr_make(p, kind, meant->at, meant->type, NULL, 0));
}

expr *check_update(parser *p, const token *at, token_kind op, expr *target, expr *value) {
    if (p->cuda && (target->type->record || value->type->record)) {
        bool is_step = at->kind == TOKEN_INCREMENT || at->kind == TOKEN_DECREMENT;
        if (is_step)
            FAIL(p, at, "overloading '%s' is not supported", token_kind_spelling(at->kind));
        return cuda_check_operator(p, at, at->kind, target, value);
    }
    check_assignable(p, at, target);
    value = check_value(p, value);
    expr *old_value = placeholder(p, EXPR_OLD_VALUE, target);
    expr *new_value = check_binary(p, at, op, old_value, placeholder(p, EXPR_RIGHT_SIDE, value));
    new_value = check_convert(p, new_value, target->type);
    return expr_must_run(EXPR(p, EXPR_UPDATE, at, target->type, target, value, new_value));
}

expr *check_increment(parser *p, const token *op, expr *target, bool gives_old_value) {
    token_kind step = op->kind == TOKEN_INCREMENT ? TOKEN_PLUS : TOKEN_MINUS;
    expr *e = check_update(p, op, step, target, expr_int(p, op, 1));
    e->gives_old_value = gives_old_value;
    return e;
}
