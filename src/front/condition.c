/* Evaluates the expression of an #if, in which every value has 64 bits and unknown names are 0. */
#include "front/preprocess.h"

#include "front/literal.h"

typedef struct integer {
    uint64_t bits;
    bool is_unsigned;
} integer;

typedef struct evaluator {
    arena *memory;
    const token *directive;
    token_span rest;
    uint32_t depth;
    bool allows_unknown_calls;
    bool is_live; /* not in the unused side of &&, || or ?: */
} evaluator;

static integer conditional(evaluator *e);

static token_kind peek(const evaluator *e) {
    return e->rest.count ? e->rest.items->kind : TOKEN_END;
}

static const token *take(evaluator *e) {
    if (!e->rest.count)
        FAIL_AT(e->memory, e->directive, "the condition is incomplete");
    e->rest.count--;
    return e->rest.items++;
}

static void expect(evaluator *e, token_kind kind) {
    const token *t = take(e);
    if (t->kind != kind)
        FAIL_AT(e->memory, t, "expected '%s' in the condition", token_kind_spelling(kind));
}

static integer nested(evaluator *e, integer (*rule)(evaluator *), bool is_used) {
    if (++e->depth > MAX_NESTING)
        FAIL_AT(e->memory, e->directive, "the condition nests deeper than the limit of %d",
                MAX_NESTING);
    bool was_live = e->is_live;
    e->is_live = was_live && is_used;
    integer result = rule(e);
    e->is_live = was_live;
    e->depth--;
    return result;
}

static integer truth(bool holds) {
    return (integer){holds, false};
}

static integer number(evaluator *e, const token *t) {
    number_literal literal = literal_number(e->memory, t);
    if (literal.is_float)
        FAIL_AT(e->memory, t, "a condition takes only integers");
    return (integer){literal.bits, literal.is_unsigned || literal.bits > INT64_MAX};
}

/* With arguments, it is a test such as __has_include, or a macro of a header that was ignored. */
static integer name(evaluator *e, const token *t) {
    for (uint32_t depth = 0; e->allows_unknown_calls && (depth || peek(e) == TOKEN_OPEN_PAREN);) {
        token_kind kind = take(e)->kind;
        depth += kind == TOKEN_OPEN_PAREN;
        depth -= kind == TOKEN_CLOSE_PAREN;
    }
    return truth(token_is_named(t, "true"));
}

/* unary: number | character | name | '(' conditional ')' | ('+' | '-' | '~' | '!') unary */
static integer unary(evaluator *e) {
    const token *t = take(e);
    integer x;
    switch (t->kind) {
    case TOKEN_NUMBER: return number(e, t);
    case TOKEN_CHARACTER: return (integer){(uint64_t)literal_character(e->memory, t), false};
    case TOKEN_NAME: return name(e, t);
    case TOKEN_PLUS: return nested(e, unary, true);
    case TOKEN_NOT: return truth(!nested(e, unary, true).bits);
    case TOKEN_MINUS:
    case TOKEN_TILDE:
        x = nested(e, unary, true);
        return (integer){~x.bits + (t->kind == TOKEN_MINUS), x.is_unsigned};
    case TOKEN_OPEN_PAREN:
        x = nested(e, conditional, true);
        expect(e, TOKEN_CLOSE_PAREN);
        return x;
    default: FAIL_AT(e->memory, t, "unexpected '%.*s' in the condition", TOKEN_SHOWN(t));
    }
}

static uint64_t divide(evaluator *e, const token *op, uint64_t x, uint64_t y, bool is_unsigned) {
    if (!y && e->is_live)
        FAIL_AT(e->memory, op, "division by zero in the condition");
    if (!y)
        return 0;
    uint64_t quotient = is_unsigned       ? x / y
                        : y == UINT64_MAX ? 0 - x
                                          : (uint64_t)((int64_t)x / (int64_t)y);
    return op->kind == TOKEN_SLASH ? quotient : x - quotient * y;
}

static integer apply(evaluator *e, const token *op, integer left, integer right) {
    uint64_t x = left.bits;
    uint64_t y = right.bits;
    bool is_unsigned = left.is_unsigned || right.is_unsigned;
    bool is_less = is_unsigned ? x < y : (int64_t)x < (int64_t)y;
    switch (op->kind) {
    case TOKEN_STAR: return (integer){x * y, is_unsigned};
    case TOKEN_PLUS: return (integer){x + y, is_unsigned};
    case TOKEN_MINUS: return (integer){x - y, is_unsigned};
    case TOKEN_AND: return (integer){x & y, is_unsigned};
    case TOKEN_XOR: return (integer){x ^ y, is_unsigned};
    case TOKEN_OR: return (integer){x | y, is_unsigned};
    case TOKEN_SHIFT_LEFT: return (integer){x << (y % 64), left.is_unsigned};
    case TOKEN_SHIFT_RIGHT:
        return (integer){left.is_unsigned ? x >> (y % 64) : (uint64_t)((int64_t)x >> (y % 64)),
                         left.is_unsigned};
    case TOKEN_LESS: return truth(is_less);
    case TOKEN_GREATER_EQUAL: return truth(!is_less);
    case TOKEN_LESS_EQUAL: return truth(is_less || x == y);
    case TOKEN_GREATER: return truth(!is_less && x != y);
    case TOKEN_EQUAL: return truth(x == y);
    case TOKEN_NOT_EQUAL: return truth(x != y);
    case TOKEN_AND_AND: return truth(x && y);
    case TOKEN_OR_OR: return truth(x || y);
    default: return (integer){divide(e, op, x, y, is_unsigned), is_unsigned};
    }
}

/* binary: unary {operator unary}, for operators that bind more tightly than `floor` */
static integer binary(evaluator *e, uint32_t floor) {
    integer left = unary(e);
    while (token_precedence(peek(e)) > floor) {
        const token *op = take(e);
        bool was_live = e->is_live;
        if (op->kind == (left.bits ? TOKEN_OR_OR : TOKEN_AND_AND))
            e->is_live = false;
        integer right = binary(e, token_precedence(op->kind));
        e->is_live = was_live;
        left = apply(e, op, left, right);
    }
    return left;
}

/* conditional: binary ['?' conditional ':' conditional] */
static integer conditional(evaluator *e) {
    integer choice = binary(e, 0);
    if (peek(e) != TOKEN_QUESTION)
        return choice;
    take(e);
    integer first = nested(e, conditional, choice.bits != 0);
    expect(e, TOKEN_COLON);
    integer second = nested(e, conditional, choice.bits == 0);
    return (integer){choice.bits ? first.bits : second.bits,
                     first.is_unsigned || second.is_unsigned};
}

bool condition_evaluate(const preprocessor *pp, const token *directive, token_span tokens) {
    evaluator e = {.memory = pp->memory, .directive = directive, .rest = tokens, .is_live = true};
    e.allows_unknown_calls = symbols_allow_host_code(pp->symbols);
    integer result = conditional(&e);
    if (e.rest.count)
        FAIL_AT(pp->memory, e.rest.items, "unexpected '%.*s' in the condition",
                TOKEN_SHOWN(e.rest.items));
    return result.bits != 0;
}
