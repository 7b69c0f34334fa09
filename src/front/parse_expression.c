/* Expressions: the grammar. Their typing rules are in the check files. */
#include "front/brook.h"
#include "front/builtin.h"
#include "front/check.h"
#include "front/cuda.h"
#include "front/literal.h"
#include "front/stream.h"

#include <string.h>

static expr *parse_cast(parser *p);

static expr *float_constant(parser *p, const token *t, number_literal number) {
    if (number.suffix == 'f' || (!number.suffix && p->has_float_literals)) {
        float narrow = (float)number.real;
        uint32_t bits = 0;
        memcpy(&bits, &narrow, sizeof bits);
        return expr_constant(p, t, type_scalar(SCALAR_FLOAT), bits);
    }
    uint64_t bits = 0;
    memcpy(&bits, &number.real, sizeof bits);
    expr *wide = expr_constant(p, t, type_scalar(SCALAR_DOUBLE), bits);
    return number.suffix == 'h' ? check_convert(p, wide, type_scalar(SCALAR_HALF)) : wide;
}

/* An integer has the first type that holds it; a decimal one skips uint unless it asks for it. */
static expr *number_constant(parser *p, const token *t) {
    number_literal number = literal_number(p->memory, t);
    if (number.is_float)
        return float_constant(p, t, number);
    bool may_be_uint = number.is_unsigned || !number.is_decimal;
    bool is_long = number.is_long || number.bits > (may_be_uint ? UINT32_MAX : INT32_MAX);
    bool is_signed = !number.is_unsigned && number.bits <= (is_long ? INT64_MAX : INT32_MAX);
    return expr_constant(p, t, type_scalar(scalar_integer(is_long ? 8 : 4, is_signed)),
                         number.bits);
}

static expr *string_constant(parser *p, const token *at, const char *bytes, size_t length) {
    const type *element = type_qualified(p->memory, type_scalar(SCALAR_CHAR), QUALIFIER_CONSTANT);
    variable *v = ARENA_NEW(p->memory, variable);
    *v = (variable){.at = at, .name = "string", .is_string = true};
    v->type = type_array(p->memory, at, element, length + 1);
    constant_count_data(p->unit, v);
    ir_data *data = ARENA_NEW(p->memory, ir_data);
    *data = (ir_data){v->name, (const uint8_t *)bytes, type_size(v->type), 1};
    v->data = data;
    return check_variable(p, at, v);
}

/* string: string-literal {string-literal} */
expr *parse_string(parser *p) {
    const token *at = parser_expect(p, TOKEN_STRING);
    text bytes = {.memory = p->memory};
    for (const token *piece = at; piece; piece = parser_accept(p, TOKEN_STRING)) {
        if (bytes.length + piece->length > MAX_OBJECT_MIB << 20)
            FAIL(p, at, "the string is larger than the limit of %d MiB", MAX_OBJECT_MIB);
        literal_string(&bytes, piece);
    }
    return string_constant(p, at, text_string(&bytes), bytes.length);
}

/* arguments: '(' [assignment {',' assignment}] ')' */
expr_list parse_arguments(parser *p) {
    expr_list arguments = {0};
    parser_expect(p, TOKEN_OPEN_PAREN);
    if (parser_accept(p, TOKEN_CLOSE_PAREN))
        return arguments;
    do {
        expr *argument =
            p->cuda && parser_at(p, TOKEN_OPEN_BRACE) ? cuda_skip_braces(p) : parse_assignment(p);
        if (!p->cuda) /* where a reference can take an array */
            argument = check_value(p, argument);
        VEC_PUSH(p->memory, &arguments, argument);
    } while (parser_accept(p, TOKEN_COMMA));
    parser_expect(p, TOKEN_CLOSE_PAREN);
    return arguments;
}

/* call: name arguments */
static expr *parse_call(parser *p, const token *name) {
    const binding *b = parser_lookup(p, name);
    if (b && b->kind != BINDING_FUNCTION)
        FAIL(p, name, "'%s' is not a function", name->symbol->name);
    if (b && stream_has_param(b->function, STREAM_NONE))
        return stream_parse_call(p, name, b->function);
    if (b)
        return check_call(p, name, b->function, parse_arguments(p));
    if (p->cuda && !cuda_is_opencl_name(name) && !token_is_named(name, "printf"))
        parser_fail_unknown(p, name, "function");
    expr *of_brook = p->symbols.is_brook ? brook_parse_call(p, name) : NULL;
    if (of_brook)
        return of_brook;
    if (builtin_find(p->memory, name->symbol))
        return builtin_check(p, name, parse_arguments(p));
    parser_fail_unknown(p, name, "function");
}

static expr *parse_name(parser *p) {
    if (parse_starts_type(p, p->next))
        parser_fail_expected(p, "an expression");
    const token *name = parser_take(p);
    const binding *b = parser_lookup(p, name);
    expr *position = b ? NULL : stream_parse_position(p, name);
    if (position)
        return position;
    if (parser_at(p, TOKEN_OPEN_PAREN))
        return parse_call(p, name);
    if (b && b->kind == BINDING_VARIABLE && stream_is_indexed(b->variable))
        return stream_parse_element(p, name, b->variable);
    if (b && b->kind == BINDING_VARIABLE)
        return check_variable(p, name, b->variable);
    if (b && b->kind == BINDING_ENUMERATOR)
        return expr_constant(p, name, b->type, b->bits);
    if (b)
        FAIL(p, name, "the function '%s' can only be called", name->symbol->name);
    if (token_is_named(name, "true") || token_is_named(name, "false"))
        return expr_constant(p, name, type_scalar(SCALAR_BOOL), token_is_named(name, "true"));
    if (token_is_named(name, "__func__") && p->function)
        return string_constant(p, name, p->function->name, strlen(p->function->name));
    parser_explain_unknown(p, name);
    FAIL(p, name, "'%s' is not declared", name->symbol->name);
}

/* primary: name | call | number | character | string | '(' (expression | block) ')' */
static expr *parse_primary(parser *p) {
    const token *at = p->next;
    expr *of_cuda = p->cuda ? cuda_parse_primary(p) : NULL;
    if (of_cuda)
        return of_cuda;
    if (brook_is_constructor(p, at))
        return brook_parse_constructor(p);
    switch (at->kind) {
    case TOKEN_NAME: return parse_name(p);
    case TOKEN_NUMBER: return number_constant(p, parser_take(p));
    case TOKEN_CHARACTER: return expr_int(p, at, literal_character(p->memory, parser_take(p)));
    case TOKEN_STRING: return parse_string(p);
    case TOKEN_OPEN_PAREN: break;
    default: parser_fail_expected(p, "an expression");
    }
    parser_take(p);
    expr *inner = parser_at(p, TOKEN_OPEN_BRACE) ? parse_block_expression(p) : parse_expression(p);
    parser_expect(p, TOKEN_CLOSE_PAREN);
    return inner;
}

static expr *parse_member(parser *p, expr *object) {
    const token *name = parser_expect(p, TOKEN_NAME);
    if (p->cuda && parser_at(p, TOKEN_OPEN_PAREN))
        return cuda_parse_member_call(p, object, name);
    return check_member(p, object, name);
}

/* postfix: operand {'[' expression ']' | '.' name | '->' name | '++' | '--'} */
static expr *parse_postfix(parser *p, expr *e) {
    for (;;) {
        const token *at = p->next;
        if (parser_accept(p, TOKEN_OPEN_BRACKET)) {
            e = check_index(p, at, e, parse_expression(p));
            parser_expect(p, TOKEN_CLOSE_BRACKET);
        } else if (parser_accept(p, TOKEN_DOT)) {
            e = parse_member(p, e);
        } else if (parser_accept(p, TOKEN_ARROW)) {
            e = parse_member(p, check_dereference(p, at, e));
        } else if (parser_accept(p, TOKEN_INCREMENT) || parser_accept(p, TOKEN_DECREMENT)) {
            e = check_increment(p, at, e, true);
        } else {
            return e;
        }
    }
}

static bool at_parenthesized_type(parser *p) {
    return parser_at(p, TOKEN_OPEN_PAREN) && parse_starts_type(p, p->next + 1) &&
           !(p->cuda && cuda_is_construction(p->next + 1)) && !brook_is_constructor(p, p->next + 1);
}

static const type *parse_parenthesized_type(parser *p) {
    parser_take(p);
    const type *t = parse_type_name(p);
    parser_expect(p, TOKEN_CLOSE_PAREN);
    return t;
}

/* compound-literal: '(' type-name ')' initializer */
expr *parse_compound_literal(parser *p, const token *at, const type *t) {
    if (!type_is_aggregate(t) && !p->function)
        return parse_braced_value(p, t);
    if (type_space(t) != IR_PRIVATE)
        FAIL(p, at, "a compound literal cannot have an address space");
    variable *v = parser_new_variable(p, at, "literal", t);
    parse_initializer(p, v);
    parse_check_object(p, v);
    return check_compound_literal(p, v);
}

/* measure: ('sizeof' | '_Alignof' | 'vec_step') ('(' type-name ')' | cast) */
static expr *parse_measure(parser *p) {
    const token *at = parser_take(p);
    uint32_t reference_count = p->function ? p->function->references.count : 0;
    const type *t = NULL;
    if (!at_parenthesized_type(p)) {
        t = parse_cast(p)->type;
    } else {
        t = parse_parenthesized_type(p);
        t = t->is_reference ? t->base : t;
        if (parser_at(p, TOKEN_OPEN_BRACE))
            t = parse_postfix(p, parse_compound_literal(p, at, t))->type;
    }
    if (p->function) /* the operand never runs */
        p->function->references.count = reference_count;
    if (at->kind == TOKEN_VEC_STEP ? t->kind != TYPE_NUMBER : !type_is_complete(t))
        FAIL(p, at, "'%s' does not apply to '%s'", at->symbol->name, SPELL(p, t));
    if (at->kind == TOKEN_VEC_STEP)
        return expr_int(p, at, t->count == 3 ? 4 : (int32_t)t->count);
    return expr_constant(p, at, type_scalar(SCALAR_ULONG),
                         at->kind == TOKEN_SIZEOF ? type_size(t) : type_align(t));
}

/* unary: postfix | measure | ('++' | '--' | '&' | '*' | '+' | '-' | '~' | '!') cast */
static expr *parse_unary(parser *p) {
    const token *at = p->next;
    switch (at->kind) {
    case TOKEN_SIZEOF:
    case TOKEN_ALIGNOF:
    case TOKEN_VEC_STEP: return parse_measure(p);
    case TOKEN_INCREMENT:
    case TOKEN_DECREMENT: parser_take(p); return check_increment(p, at, parse_cast(p), false);
    case TOKEN_AND: parser_take(p); return check_address(p, at, parse_cast(p));
    case TOKEN_STAR: parser_take(p); return check_dereference(p, at, parse_cast(p));
    case TOKEN_PLUS:
    case TOKEN_MINUS:
    case TOKEN_TILDE:
    case TOKEN_NOT: parser_take(p); return check_unary(p, at, parse_cast(p));
    default: return parse_postfix(p, parse_primary(p));
    }
}

/* vector-literal: '(' vector-type ')' arguments */
static expr *parse_vector_literal(parser *p, const token *at, const type *t) {
    expr_list parts = parse_arguments(p);
    if (parts.count == 1 && (!type_is_vector(parts.items[0]->type) || p->symbols.is_brook))
        return check_cast(p, at, parts.items[0], t);
    return check_vector(p, at, t, parts, false);
}

/* cast: unary | '(' type-name ')' cast | (compound-literal | vector-literal) postfix */
static expr *parse_cast(parser *p) {
    parser_nest(p);
    expr *e = NULL;
    if (at_parenthesized_type(p)) {
        const token *at = p->next;
        const type *t = parse_parenthesized_type(p);
        if (parser_at(p, TOKEN_OPEN_BRACE))
            e = parse_postfix(p, parse_compound_literal(p, at, t));
        else if (type_is_vector(t) && parser_at(p, TOKEN_OPEN_PAREN) && !at_parenthesized_type(p))
            e = parse_postfix(p, parse_vector_literal(p, at, t));
        else
            e = check_cast(p, at, parse_cast(p), t);
    } else {
        e = parse_unary(p);
    }
    parser_unnest(p);
    return e;
}

/* binary: cast {operator cast}, for operators that bind more tightly than `floor` */
static expr *parse_binary(parser *p, uint32_t floor) {
    expr *left = parse_cast(p);
    while (token_precedence(p->next->kind) > floor) {
        if (p->angle_nesting && p->nesting == p->angle_nesting &&
            (parser_at(p, TOKEN_GREATER) || parser_at(p, TOKEN_SHIFT_RIGHT)))
            break;
        const token *op = parser_take(p);
        left = check_binary(p, op, op->kind, left, parse_binary(p, token_precedence(op->kind)));
    }
    return left;
}

/* conditional: binary ['?' expression ':' conditional] */
expr *parse_conditional(parser *p) {
    expr *condition = parse_binary(p, 0);
    const token *at = parser_accept(p, TOKEN_QUESTION);
    if (!at)
        return condition;
    bool is_in_angles = p->angle_nesting && p->nesting == p->angle_nesting;
    parser_nest(p);
    expr *first = parse_expression(p);
    parser_expect(p, TOKEN_COLON);
    p->angle_nesting += is_in_angles;
    expr *second = parse_conditional(p);
    p->angle_nesting -= is_in_angles;
    parser_unnest(p);
    return check_conditional(p, at, condition, first, second);
}

/* The operator that an assignment applies; ASSIGN for none, and END if this is no assignment. */
static token_kind assigned_operator(token_kind kind) {
    static const token_kind operators[TOKEN_KIND_COUNT] = {
        [TOKEN_ASSIGN] = TOKEN_ASSIGN,
        [TOKEN_PLUS_ASSIGN] = TOKEN_PLUS,
        [TOKEN_MINUS_ASSIGN] = TOKEN_MINUS,
        [TOKEN_STAR_ASSIGN] = TOKEN_STAR,
        [TOKEN_SLASH_ASSIGN] = TOKEN_SLASH,
        [TOKEN_PERCENT_ASSIGN] = TOKEN_PERCENT,
        [TOKEN_AND_ASSIGN] = TOKEN_AND,
        [TOKEN_OR_ASSIGN] = TOKEN_OR,
        [TOKEN_XOR_ASSIGN] = TOKEN_XOR,
        [TOKEN_SHIFT_LEFT_ASSIGN] = TOKEN_SHIFT_LEFT,
        [TOKEN_SHIFT_RIGHT_ASSIGN] = TOKEN_SHIFT_RIGHT,
    };
    return operators[kind];
}

/* assignment: conditional [assignment-operator assignment] */
expr *parse_assignment(parser *p) {
    expr *target = parse_conditional(p);
    token_kind op = assigned_operator(p->next->kind);
    if (op == TOKEN_END)
        return target;
    const token *at = parser_take(p);
    parser_nest(p);
    expr *value = parse_value_for(p, target->type);
    parser_unnest(p);
    return op == TOKEN_ASSIGN ? check_assign(p, at, target, value)
                              : check_update(p, at, op, target, value);
}

expr *parse_value_for(parser *p, const type *t) {
    if (!p->cuda || !parser_at(p, TOKEN_OPEN_BRACE))
        return parse_assignment(p);
    return parse_compound_literal(p, p->next, type_unqualified(p->memory, t));
}

/* expression: assignment {',' assignment} */
expr *parse_expression(parser *p) {
    expr *e = parse_assignment(p);
    while (parser_at(p, TOKEN_COMMA)) {
        const token *at = parser_take(p);
        e = check_comma(p, at, e, parse_assignment(p));
    }
    return e;
}

/* constant: conditional */
int64_t parse_integer_constant(parser *p) {
    const token *at = p->next;
    int64_t value = 0;
    if (!constant_integer(p->unit, parse_conditional(p), &value))
        FAIL(p, at, "expected an integer constant");
    return value;
}
