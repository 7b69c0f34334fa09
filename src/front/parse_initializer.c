/* Initialisers. Braces and designators are resolved here, to a list of values at byte offsets. */
#include "front/check.h"

/* An aggregate that is being filled, and which of its members or elements comes next. */
typedef struct cursor {
    const type *type;
    uint32_t offset_bytes, index;
} cursor;

typedef VEC(cursor) cursor_stack;

typedef struct filler {
    parser *parser;
    initializer *result;
    const type *open_array; /* the whole object's type, if its length is yet to be found */
    uint64_t filled_bytes;
    bool has_designators;
} filler;

static uint32_t parse_into(filler *f, const type *t, uint32_t offset_bytes);

static void add_value(filler *f, const type *t, uint32_t offset_bytes, const expr *value) {
    VEC_PUSH(f->parser->memory, &f->result->values, (initial_value){offset_bytes, t, value});
    f->filled_bytes += type_size(t);
}

static bool takes_string(const type *t) {
    return t->kind == TYPE_ARRAY && type_is_scalar_integer(t->base) && type_size(t->base) == 1 &&
           t->base->scalar != SCALAR_BOOL;
}

/* Gives the number of elements that a string fills. */
static uint32_t add_expression(filler *f, const type *t, uint32_t offset_bytes, expr *value) {
    parser *p = f->parser;
    if (t->kind != TYPE_ARRAY) {
        add_value(f, t, offset_bytes, check_convert(p, value, t));
        return 0;
    }
    if (!takes_string(t) || !expr_is_string(value))
        FAIL(p, value->at, "an array's initialiser needs braces");
    uint32_t length = value->type->count;
    if (t != f->open_array && length - 1 > t->count)
        FAIL(p, value->at, "the string does not fit in '%s'", SPELL(p, t));
    if (f->has_designators)
        add_value(f, t, offset_bytes, NULL);
    add_value(f, t == f->open_array || length < t->count ? value->type : t, offset_bytes, value);
    return length;
}

static cursor *top(const cursor_stack *stack) {
    return &stack->items[stack->count - 1];
}

static bool is_full(const filler *f, const cursor *c) {
    if (c->type->kind == TYPE_RECORD)
        return c->index >= c->type->record->members.count;
    return c->index >= c->type->count && c->type != f->open_array;
}

static void advance(cursor *c) {
    bool is_union = c->type->kind == TYPE_RECORD && c->type->record->is_union;
    c->index = is_union ? c->type->record->members.count : c->index + 1;
}

/* The member or element that comes next. */
static cursor current(filler *f, const cursor *c) {
    parser *p = f->parser;
    if (is_full(f, c))
        FAIL(p, p->next, "too many initialisers for '%s'", SPELL(p, c->type));
    if (c->type->kind == TYPE_RECORD) {
        const member *m = &c->type->record->members.items[c->index];
        return (cursor){m->type, c->offset_bytes + m->offset_bytes, 0};
    }
    uint64_t offset_bytes = c->offset_bytes + (uint64_t)c->index * type_size(c->type->base);
    if (offset_bytes > MAX_OBJECT_MIB << 20)
        FAIL(p, p->next, "the object is larger than the limit of %d MiB", MAX_OBJECT_MIB);
    return (cursor){c->type->base, (uint32_t)offset_bytes, 0};
}

static void descend(filler *f, cursor_stack *stack) {
    cursor inner = current(f, top(stack));
    VEC_PUSH(f->parser->memory, stack, inner);
}

/* designator: '[' constant ']' | '.' name */
static void parse_designator(filler *f, cursor_stack *stack) {
    parser *p = f->parser;
    const token *at = parser_take(p);
    const type *t = top(stack)->type;
    if (t->kind != (at->kind == TOKEN_DOT ? TYPE_RECORD : TYPE_ARRAY))
        FAIL(p, at, "this designator does not fit '%s'", SPELL(p, t));
    if (t->kind == TYPE_ARRAY) {
        uint64_t index = (uint64_t)parse_integer_constant(p);
        if (index >= (t == f->open_array ? MAX_OBJECT_MIB << 20 : t->count))
            FAIL(p, at, "this index is outside '%s'", SPELL(p, t));
        parser_expect(p, TOKEN_CLOSE_BRACKET);
        top(stack)->index = (uint32_t)index;
        return;
    }
    const token *name = parser_expect(p, TOKEN_NAME);
    for (;; descend(f, stack)) {
        const member *m = check_find_member(p, top(stack)->type, name);
        top(stack)->index = (uint32_t)(m - top(stack)->type->record->members.items);
        if (m->name)
            return;
    }
}

static bool at_designator(const parser *p) {
    return parser_at(p, TOKEN_DOT) || parser_at(p, TOKEN_OPEN_BRACKET);
}

/* Moves to where the next value goes. designation: designator {designator} '=' */
static void parse_position(filler *f, cursor_stack *stack) {
    if (!at_designator(f->parser)) {
        while (stack->count > 1 && is_full(f, top(stack))) {
            stack->count--;
            advance(top(stack));
        }
        return;
    }
    f->has_designators = true;
    stack->count = 1;
    for (parse_designator(f, stack); at_designator(f->parser); parse_designator(f, stack))
        descend(f, stack);
    parser_expect(f->parser, TOKEN_ASSIGN);
}

static bool fills_whole(const type *t, const expr *value) {
    if (t->kind == TYPE_ARRAY)
        return takes_string(t) && expr_is_string(value);
    return t->kind != TYPE_RECORD || type_same(t, value->type);
}

/* Without braces, a value goes to the first member that can take it. */
static void parse_list_item(filler *f, cursor_stack *stack) {
    cursor target = current(f, top(stack));
    if (parser_at(f->parser, TOKEN_OPEN_BRACE)) {
        parse_into(f, target.type, target.offset_bytes);
        return;
    }
    expr *value = parse_assignment(f->parser);
    while (!fills_whole(target.type, value)) {
        descend(f, stack);
        target = current(f, top(stack));
    }
    add_expression(f, target.type, target.offset_bytes, value);
}

/* list: '{' [[designation] initializer {',' ...} [',']] '}'. Gives the elements that it reaches. */
static uint32_t parse_list(filler *f, const type *t, uint32_t offset_bytes) {
    parser *p = f->parser;
    parser_take(p);
    if (f->has_designators)
        add_value(f, t, offset_bytes, NULL);
    cursor_stack stack = {0};
    VEC_PUSH(p->memory, &stack, (cursor){t, offset_bytes, 0});
    uint32_t length = 0;
    if (takes_string(t) && parser_at(p, TOKEN_STRING)) {
        length = add_expression(f, t, offset_bytes, parse_string(p));
        parser_accept(p, TOKEN_COMMA);
    } else {
        while (!parser_at(p, TOKEN_CLOSE_BRACE)) {
            parse_position(f, &stack);
            parse_list_item(f, &stack);
            length = stack.items[0].index < length ? length : stack.items[0].index + 1;
            advance(top(&stack));
            if (!parser_accept(p, TOKEN_COMMA))
                break;
        }
    }
    parser_expect(p, TOKEN_CLOSE_BRACE);
    return length;
}

/* braced-value: '{' [assignment {',' assignment} [',']] '}' */
expr *parse_braced_value(parser *p, const type *t) {
    const token *at = parser_expect(p, TOKEN_OPEN_BRACE);
    expr_list parts = {0};
    parser_nest(p);
    while (!parser_at(p, TOKEN_CLOSE_BRACE)) {
        expr *part = parser_at(p, TOKEN_OPEN_BRACE) && !type_is_vector(t) ? parse_braced_value(p, t)
                                                                          : parse_assignment(p);
        VEC_PUSH(p->memory, &parts, part);
        if (!parser_accept(p, TOKEN_COMMA))
            break;
    }
    parser_unnest(p);
    parser_expect(p, TOKEN_CLOSE_BRACE);
    if (type_is_vector(t))
        return check_vector(p, at, t, parts, true);
    if (parts.count > 1)
        FAIL(p, parts.items[1]->at, "too many initialisers for '%s'", SPELL(p, t));
    return check_convert(p, parts.count ? parts.items[0] : expr_int(p, at, 0), t);
}

/* initializer: assignment | list | braced-value */
static uint32_t parse_into(filler *f, const type *t, uint32_t offset_bytes) {
    parser *p = f->parser;
    if (!parser_at(p, TOKEN_OPEN_BRACE))
        return add_expression(f, t, offset_bytes, parse_assignment(p));
    if (!type_is_aggregate(t))
        return add_expression(f, t, offset_bytes, parse_braced_value(p, t));
    parser_nest(p);
    uint32_t length = parse_list(f, t, offset_bytes);
    parser_unnest(p);
    return length;
}

void parse_initialize_with(parser *p, variable *v, expr *value) {
    filler f = {.parser = p, .result = ARENA_NEW(p->memory, initializer)};
    add_expression(&f, v->type, 0, value);
    v->initializer = f.result;
}

void parse_initializer(parser *p, variable *v) {
    filler f = {.parser = p, .result = ARENA_NEW(p->memory, initializer)};
    if (v->type->is_unsized)
        f.open_array = v->type = type_copy(p->memory, v->type);
    else
        parse_check_object(p, v);
    uint32_t length = parse_into(&f, v->type, 0);
    if (f.open_array) {
        const type *element = type_element(p->memory, v->type);
        type *sized = type_copy(p->memory, type_array(p->memory, v->at, element, length));
        sized->align_bytes = v->type->align_bytes;
        v->type = sized;
    }
    f.result->leaves_gaps = f.has_designators || f.filled_bytes != type_size(v->type);
    v->initializer = f.result;
}
