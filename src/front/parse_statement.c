/* Statements. */
#include "front/check.h"
#include "front/cuda.h"

static void parse_statement(parser *p, stmt_list *out);

stmt *stmt_append(parser *p, stmt_list *list, stmt_kind kind, const token *at) {
    stmt *s = ARENA_NEW(p->memory, stmt);
    s->kind = kind;
    s->at = at;
    *(list->last ? &list->last->next : &list->first) = s;
    return list->last = s;
}

/* `__attribute__((opencl_unroll_hint))` comes before a loop, and others before a declaration. */
static bool at_declaration(parser *p) {
    if (!parser_at(p, TOKEN_ATTRIBUTE))
        return parse_starts_type(p, p->next) || parser_at(p, TOKEN_STATIC_ASSERT) ||
               parser_at(p, TOKEN_USING) || parser_at(p, TOKEN_NAMESPACE);
    const token *after = p->next;
    for (uint32_t depth = 0; after->kind != TOKEN_END; after++) {
        if (!depth && after->kind != TOKEN_ATTRIBUTE && after->kind != TOKEN_OPEN_PAREN)
            break;
        depth += after->kind == TOKEN_OPEN_PAREN;
        depth -= after->kind == TOKEN_CLOSE_PAREN;
    }
    return parse_starts_type(p, after);
}

/* block-item: declaration | statement */
static void parse_block_item(parser *p, stmt_list *out) {
    if (parser_at(p, TOKEN_END))
        parser_fail_expected(p, "'}'");
    if (at_declaration(p))
        parse_declaration(p, out);
    else
        parse_statement(p, out);
}

/* block: '{' {block-item} '}', in the caller's scope. Blocks exist only as lists of statements. */
static void parse_items(parser *p, stmt_list *out) {
    parser_expect(p, TOKEN_OPEN_BRACE);
    while (!parser_accept(p, TOKEN_CLOSE_BRACE))
        parse_block_item(p, out);
}

stmt *parse_function_body(parser *p) {
    stmt_list body = {0};
    parse_items(p, &body);
    return body.first;
}

static stmt *parse_body(parser *p) {
    stmt_list body = {0};
    parse_statement(p, &body);
    return body.first;
}

static void remove_last(stmt **link) {
    while (*link && (*link)->next)
        link = &(*link)->next;
    *link = NULL;
}

/* The block's value is that of its last statement, if that is an expression. */
expr *parse_block_expression(parser *p) {
    const token *at = p->next;
    if (!p->function)
        FAIL(p, at, "statements can only be in a function");
    const expr *outer_tallest = p->tallest;
    p->tallest = NULL;
    stmt_list body = {0};
    parse_statement(p, &body);
    bool has_value = body.last && body.last->kind == STMT_EXPRESSION;
    expr *e = has_value ? EXPR(p, EXPR_BLOCK, at, body.last->value->type, body.last->value)
                        : expr_make(p, EXPR_BLOCK, at, &type_void, NULL, 0);
    if (has_value)
        remove_last(&body.first);
    e->statements = body.first;
    if (p->tallest && p->tallest != e)
        expr_stand_above(p, e, p->tallest);
    if (outer_tallest && outer_tallest->height > e->height)
        p->tallest = outer_tallest;
    return expr_must_run(e);
}

static expr *parse_parenthesized(parser *p) {
    parser_expect(p, TOKEN_OPEN_PAREN);
    expr *value = parse_expression(p);
    parser_expect(p, TOKEN_CLOSE_PAREN);
    return value;
}

/* C++'s `if constexpr`: the branch that is not taken need not make sense. */
static void parse_constant_if(parser *p, stmt_list *out) {
    p->next += 2;
    parser_expect(p, TOKEN_OPEN_PAREN);
    bool holds = parse_integer_constant(p) != 0;
    parser_expect(p, TOKEN_CLOSE_PAREN);
    for (uint32_t branch = 0; branch < 2 && (!branch || parser_accept(p, TOKEN_ELSE)); branch++) {
        if (holds == !branch)
            parse_statement(p, out);
        else
            cuda_skip_statement(p);
    }
}

/* if: 'if' '(' expression ')' statement ['else' statement] */
static void parse_if(parser *p, stmt_list *out) {
    if (p->next[1].kind == TOKEN_CONSTEXPR) {
        parse_constant_if(p, out);
        return;
    }
    stmt *s = stmt_append(p, out, STMT_IF, parser_take(p));
    s->value = check_condition(p, parse_parenthesized(p));
    s->body = parse_body(p);
    if (parser_accept(p, TOKEN_ELSE))
        s->otherwise = parse_body(p);
}

static void parse_loop_body(parser *p, stmt *loop) {
    stmt *outer_loop = p->loop;
    stmt *outer_breakable = p->breakable;
    p->loop = p->breakable = loop;
    loop->body = parse_body(p);
    p->loop = outer_loop;
    p->breakable = outer_breakable;
}

/* while: 'while' '(' expression ')' statement */
static void parse_while(parser *p, stmt_list *out) {
    stmt *loop = stmt_append(p, out, STMT_LOOP, parser_take(p));
    loop->value = check_condition(p, parse_parenthesized(p));
    parse_loop_body(p, loop);
}

/* do: 'do' statement 'while' '(' expression ')' ';' */
static void parse_do(parser *p, stmt_list *out) {
    stmt *loop = stmt_append(p, out, STMT_LOOP, parser_take(p));
    loop->tests_last = true;
    parse_loop_body(p, loop);
    parser_expect(p, TOKEN_WHILE);
    loop->value = check_condition(p, parse_parenthesized(p));
    parser_expect(p, TOKEN_SEMICOLON);
}

/* expression-statement: [expression] ';' */
static void parse_expression_statement(parser *p, stmt_list *out) {
    if (parser_accept(p, TOKEN_SEMICOLON))
        return;
    if (parser_at(p, TOKEN_NAME) && p->next[1].kind == TOKEN_NAME && !parser_lookup(p, p->next))
        parser_fail_unknown(p, p->next, "type");
    stmt *s = stmt_append(p, out, STMT_EXPRESSION, p->next);
    s->value = check_value(p, parse_expression(p));
    parser_expect(p, TOKEN_SEMICOLON);
}

/* for: 'for' '(' (declaration | expression-statement) [expression] ';' [expression] ')' statement
 */
static void parse_for(parser *p, stmt_list *out) {
    const token *at = parser_take(p);
    parser_expect(p, TOKEN_OPEN_PAREN);
    if (at_declaration(p))
        parse_declaration(p, out);
    else
        parse_expression_statement(p, out);
    stmt *loop = stmt_append(p, out, STMT_LOOP, at);
    if (!parser_at(p, TOKEN_SEMICOLON))
        loop->value = check_condition(p, parse_expression(p));
    parser_expect(p, TOKEN_SEMICOLON);
    if (!parser_at(p, TOKEN_CLOSE_PAREN))
        loop->step = check_value(p, parse_expression(p));
    parser_expect(p, TOKEN_CLOSE_PAREN);
    parse_loop_body(p, loop);
}

/* unroll-count: '(' [constant] ')' */
uint32_t parse_unroll_count(parser *p) {
    const token *at = parser_expect(p, TOKEN_OPEN_PAREN);
    int64_t count = parser_at(p, TOKEN_CLOSE_PAREN) ? IR_UNROLL_FULLY : parse_integer_constant(p);
    parser_expect(p, TOKEN_CLOSE_PAREN);
    if (count < 0)
        FAIL(p, at, "an unroll count cannot be negative");
    return count > IR_UNROLL_FULLY ? IR_UNROLL_FULLY : count ? (uint32_t)count : 1;
}

/* hinted: ('#pragma unroll' unroll-count | attributes) statement. Only a loop takes the hint. */
static void parse_hinted(parser *p, stmt_list *out) {
    attributes found = {0};
    if (parser_accept(p, TOKEN_UNROLL))
        found.unroll = parse_unroll_count(p);
    parse_attributes(p, &found);
    if (parser_at(p, TOKEN_CLOSE_BRACE))
        return;
    const stmt *before = out->last;
    parse_block_item(p, out);
    if (found.unroll && out->last != before && out->last->kind == STMT_LOOP)
        out->last->unroll = found.unroll;
}

/* label: ('case' constant | 'default') ':' */
static stmt *parse_label(parser *p, const stmt *owner, stmt_list *cases) {
    const token *at = parser_take(p);
    expr *value = NULL;
    if (at->kind == TOKEN_CASE) {
        const type *t = owner->value->type;
        uint64_t bits = (uint64_t)parse_integer_constant(p);
        value = expr_constant(p, at, t, type_size(t) == sizeof(uint32_t) ? (uint32_t)bits : bits);
    }
    parser_expect(p, TOKEN_COLON);
    uint32_t count = 0;
    for (const stmt *other = cases->first; other; other = other->next, count++)
        if (value ? other->value && other->value->bits == value->bits : !other->value)
            FAIL(p, at, "the switch already has this label");
    if (count == MAX_CASES)
        FAIL(p, at, "there are more than the limit of %d cases", MAX_CASES);
    stmt *label = stmt_append(p, cases, STMT_CASE, at);
    label->value = value;
    return label;
}

/* Most cases end in a break, which needs no jump once the case is known not to fall through. */
static void finish_case(stmt *owner, stmt *label, stmt_list body) {
    if (!label)
        return;
    label->body = body.first;
    label->falls_through = !body.last || body.last->kind < STMT_BREAK;
    if (!body.last || body.last->kind != STMT_BREAK)
        return;
    remove_last(&label->body);
    owner->break_count--;
}

static bool at_label(const parser *p) {
    return parser_at(p, TOKEN_CASE) || parser_at(p, TOKEN_DEFAULT);
}

/* switch: 'switch' '(' expression ')' ('{' {label | block-item} '}' | {label} statement) */
static void parse_switch(parser *p, stmt_list *out) {
    stmt *s = stmt_append(p, out, STMT_SWITCH, parser_take(p));
    s->value = check_promoted_integer(p, parse_parenthesized(p));
    stmt *outer_breakable = p->breakable;
    p->breakable = s;
    stmt_list cases = {0};
    stmt_list body = {0};
    stmt *label = NULL;
    bool has_braces = parser_accept(p, TOKEN_OPEN_BRACE);
    while (!(has_braces && parser_accept(p, TOKEN_CLOSE_BRACE))) {
        if (at_label(p)) {
            finish_case(s, label, body);
            label = parse_label(p, s, &cases);
            body = (stmt_list){0};
            continue;
        }
        parse_block_item(p, &body);
        if (!has_braces)
            break;
    }
    finish_case(s, label, body);
    s->body = cases.first;
    p->breakable = outer_breakable;
}

/* jump: ('break' | 'continue') ';' */
static void parse_jump(parser *p, stmt_list *out) {
    const token *at = parser_take(p);
    bool is_break = at->kind == TOKEN_BREAK;
    stmt *target = is_break ? p->breakable : p->loop;
    if (!target)
        FAIL(p, at, "'%s' is not in a loop%s", at->symbol->name, is_break ? " or switch" : "");
    target->break_count += is_break;
    target->continue_count += !is_break;
    stmt_append(p, out, is_break ? STMT_BREAK : STMT_CONTINUE, at);
    parser_expect(p, TOKEN_SEMICOLON);
}

/* return: 'return' [expression] ';' */
static void parse_return(parser *p, stmt_list *out) {
    stmt *s = stmt_append(p, out, STMT_RETURN, parser_take(p));
    function *f = p->function;
    f->return_count++;
    if (!parser_at(p, TOKEN_SEMICOLON)) {
        expr *value =
            parser_at(p, TOKEN_OPEN_BRACE) ? parse_value_for(p, f->result) : parse_expression(p);
        if (p->cuda)
            f->result = cuda_deduce_auto(p, f->result, value);
        if (f->result->kind == TYPE_VOID && value->type->kind != TYPE_VOID)
            FAIL(p, s->at, "'%s' does not return a value", f->name);
        s->value = check_convert(p, value, f->result);
    } else if (f->result->kind != TYPE_VOID) {
        FAIL(p, s->at, "'%s' must return a value", f->name);
    }
    parser_expect(p, TOKEN_SEMICOLON);
}

/* statement: {name ':'} (block | if | while | do | for | switch | jump | return | hinted
 *                        | expression-statement) */
static void parse_statement(parser *p, stmt_list *out) {
    while (parser_at(p, TOKEN_NAME) && p->next[1].kind == TOKEN_COLON)
        p->next += 2; /* harmless without goto, which gets the error */
    parser_nest(p);
    parser_open_scope(p);
    switch (p->next->kind) {
    case TOKEN_OPEN_BRACE: parse_items(p, out); break;
    case TOKEN_IF: parse_if(p, out); break;
    case TOKEN_WHILE: parse_while(p, out); break;
    case TOKEN_DO: parse_do(p, out); break;
    case TOKEN_FOR: parse_for(p, out); break;
    case TOKEN_SWITCH: parse_switch(p, out); break;
    case TOKEN_BREAK:
    case TOKEN_CONTINUE: parse_jump(p, out); break;
    case TOKEN_RETURN: parse_return(p, out); break;
    case TOKEN_UNROLL:
    case TOKEN_ATTRIBUTE:
        parser_close_scope(p); /* what follows may be a declaration */
        parse_hinted(p, out);
        parser_open_scope(p);
        break;
    case TOKEN_GOTO: FAIL(p, p->next, "goto is not supported; use break, continue or return");
    case TOKEN_CASE:
    case TOKEN_DEFAULT:
        FAIL(p, p->next, "'%s' must stand directly in the braces of a switch",
             p->next->symbol->name);
    default: parse_expression_statement(p, out);
    }
    parser_close_scope(p);
    parser_unnest(p);
}
