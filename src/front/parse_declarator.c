/* Declarators, parameters and attributes. */
#include "front/check.h"
#include "front/cuda.h"
#include "front/stream.h"

#include <string.h>

/* A step from a type to a pointer or an array of it. */
typedef struct derivation {
    const token *at; /* '*', '[', or in CUDA '&' or '&&' */
    uint32_t qualifiers;
    int64_t length; /* negative if not given */
} derivation;

typedef VEC(derivation) derivation_list;

enum {
    MAX_RESIDENT_GROUPS = 32
};

static uint32_t parse_attribute_number(parser *p, const token *name, int64_t most) {
    int64_t value = parse_integer_constant(p);
    if (value < 1 || value > most)
        FAIL(p, name, "'%s' takes numbers from 1 to %lld", name->symbol->name, (long long)most);
    return (uint32_t)value;
}

static void parse_aligned(parser *p, const token *name, attributes *found) {
    uint32_t bytes = type_size(type_vector(SCALAR_DOUBLE, MAX_COMPONENTS));
    if (parser_accept(p, TOKEN_OPEN_PAREN)) {
        bytes = parse_attribute_number(p, name, MAX_ALIGN_BYTES);
        parser_expect(p, TOKEN_CLOSE_PAREN);
    }
    if (bytes & (bytes - 1))
        FAIL(p, name, "an alignment must be a power of two");
    found->align_bytes = bytes > found->align_bytes ? bytes : found->align_bytes;
}

static void add_kernel_text(parser *p, attributes *found, const token *name, const char *inside) {
    const char *before = found->kernel_text ? found->kernel_text : "";
    if (strstr(before, name->symbol->name))
        FAIL(p, name, "the attribute '%s' is given twice", name->symbol->name);
    found->kernel_text = arena_printf(p->memory, "%s%s%s(%s)", before, *before ? " " : "",
                                      name->symbol->name, inside);
}

static void parse_group_size(parser *p, const token *name, attributes *found, uint32_t size[3]) {
    for (uint32_t axis = 0; axis < 3; axis++) {
        parser_expect(p, axis ? TOKEN_COMMA : TOKEN_OPEN_PAREN);
        size[axis] = parse_attribute_number(p, name, INT32_MAX);
    }
    parser_expect(p, TOKEN_CLOSE_PAREN);
    add_kernel_text(p, found, name, arena_printf(p->memory, "%u,%u,%u", size[0], size[1], size[2]));
}

static void skip_arguments(parser *p) {
    if (!parser_accept(p, TOKEN_OPEN_PAREN))
        return;
    for (uint32_t depth = 1; depth; parser_take(p)) {
        if (parser_at(p, TOKEN_END))
            parser_fail_expected(p, "')'");
        depth += parser_at(p, TOKEN_OPEN_PAREN);
        depth -= parser_at(p, TOKEN_CLOSE_PAREN);
    }
}

/* An attribute may also be written between double underscores. */
static bool is_attribute(const token *t, const char *name) {
    const char *written = t->symbol->name;
    size_t length = strlen(name);
    return strcmp(written, name) == 0 ||
           (strncmp(written, "__", 2) == 0 && strncmp(written + 2, name, length) == 0 &&
            strcmp(written + 2 + length, "__") == 0);
}

/* attribute: name ['(' arguments ')']. Those that are only hints are skipped. */
static void parse_attribute(parser *p, attributes *found) {
    const token *name = parser_take(p);
    if (is_attribute(name, "aligned")) {
        parse_aligned(p, name, found);
    } else if (is_attribute(name, "packed")) {
        found->is_packed = true;
    } else if (is_attribute(name, "overloadable")) {
        found->is_overloadable = true;
    } else if (is_attribute(name, "reqd_work_group_size")) {
        parse_group_size(p, name, found, found->required_local_size);
    } else if (is_attribute(name, "work_group_size_hint")) {
        parse_group_size(p, name, found, (uint32_t[3]){0});
    } else if (is_attribute(name, "resident_groups_hint")) {
        parser_expect(p, TOKEN_OPEN_PAREN);
        found->resident_groups = parse_attribute_number(p, name, MAX_RESIDENT_GROUPS);
        parser_expect(p, TOKEN_CLOSE_PAREN);
    } else if (is_attribute(name, "vec_type_hint")) {
        parser_expect(p, TOKEN_OPEN_PAREN);
        add_kernel_text(p, found, name, type_spell_plain(p->memory, parse_type_name(p)));
        parser_expect(p, TOKEN_CLOSE_PAREN);
    } else if (is_attribute(name, "ext_vector_type")) {
        parser_expect(p, TOKEN_OPEN_PAREN);
        found->vector_count = parse_attribute_number(p, name, MAX_COMPONENTS);
        parser_expect(p, TOKEN_CLOSE_PAREN);
    } else if (is_attribute(name, "opencl_unroll_hint")) {
        found->unroll = parser_at(p, TOKEN_OPEN_PAREN) ? parse_unroll_count(p) : IR_UNROLL_FULLY;
    } else if (is_attribute(name, "vector_size") || is_attribute(name, "mode") ||
               is_attribute(name, "address_space") || is_attribute(name, "cleanup")) {
        FAIL(p, name, "the attribute '%s' is not supported", name->symbol->name);
    } else {
        skip_arguments(p);
    }
}

/* attributes: {'__attribute__' '(' '(' [attribute] {',' [attribute]} ')' ')'} */
void parse_attributes(parser *p, attributes *found) {
    while (parser_accept(p, TOKEN_ATTRIBUTE)) {
        parser_nest(p);
        parser_expect(p, TOKEN_OPEN_PAREN);
        parser_expect(p, TOKEN_OPEN_PAREN);
        do {
            if (token_is_word(p->next))
                parse_attribute(p, found);
        } while (parser_accept(p, TOKEN_COMMA));
        parser_expect(p, TOKEN_CLOSE_PAREN);
        parser_expect(p, TOKEN_CLOSE_PAREN);
        parser_unnest(p);
    }
}

/* The words of stream kernels are ordinary names, except before a type. */
bool parse_at_stream_word(parser *p, const char *word) {
    return !p->cuda && parser_at(p, TOKEN_NAME) && token_is_named(p->next, word) &&
           !parse_starts_type(p, p->next) && parse_starts_type(p, p->next + 1);
}

static stream_role stream_role_of(parser *p, const token *word, const declarator *d) {
    if (!word)
        return d->gather_rank ? STREAM_GATHER : d->is_stream ? STREAM_IN : STREAM_NONE;
    if (token_is_named(word, "reduce")) {
        if (d->gather_rank)
            FAIL(p, word, "a reduction's result is a stream, as in 'reduce float r<>'");
        return STREAM_REDUCE;
    }
    if (!d->is_stream && !d->gather_rank && !p->symbols.is_brook)
        FAIL(p, word, "'out' is for a kernel's streams, as in 'out float r<>' or 'out float r[]'");
    return d->gather_rank ? STREAM_SCATTER : STREAM_OUT;
}

/* parameter: ['out' | 'reduce'] specifiers declarator */
static variable *parse_parameter(parser *p, bool is_of_kernel) {
    if (parser_at(p, TOKEN_ELLIPSIS))
        FAIL(p, p->next, "a function cannot take a variable number of arguments");
    const token *word =
        parse_at_stream_word(p, "out") || parse_at_stream_word(p, "reduce") ? parser_take(p) : NULL;
    specifiers given = parse_specifiers(p);
    given.may_be_gather = is_of_kernel && !p->cuda && type_space(given.type) == IR_PRIVATE;
    declarator d = parse_declarator(p, &given);
    if (d.is_function)
        FAIL(p, d.at, "function pointers are not supported");

    variable *v = ARENA_NEW(p->memory, variable);
    *v = (variable){.at = d.at,
                    .name = d.name ? d.name->name : NULL,
                    .type = d.type,
                    .stream = stream_role_of(p, word, &d),
                    .gather_rank = d.gather_rank};
    if (v->stream != STREAM_NONE)
        stream_check_element(p, v);
    if (d.type->kind == TYPE_ARRAY)
        v->type = parser_pointer(p, d.at, type_element(p->memory, d.type));
    if (v->type->kind == TYPE_VOID)
        FAIL(p, d.at, "a parameter cannot have type '%s'", SPELL(p, v->type));
    if (p->cuda)
        cuda_finish_parameter(p, v);
    if (type_space(v->type) != IR_PRIVATE && v->type->kind != TYPE_IMAGE)
        FAIL(p, d.at, "a parameter is private; only what it points at can have an address space");
    return v;
}

/* parameters: '(' ['void' | parameter {',' parameter}] ')' */
static void parse_parameters(parser *p, declarator *d) {
    parser_expect(p, TOKEN_OPEN_PAREN);
    if (parser_at(p, TOKEN_VOID) && p->next[1].kind == TOKEN_CLOSE_PAREN)
        parser_take(p);
    if (parser_accept(p, TOKEN_CLOSE_PAREN))
        return;
    do {
        if (d->params.count >= MAX_PARAMETERS)
            FAIL(p, p->next, "there are more than the limit of %d parameters", MAX_PARAMETERS);
        variable *param = parse_parameter(p, d->is_kernel);
        VEC_PUSH(p->memory, &d->params, param);
        if (param->sampler)
            VEC_PUSH(p->memory, &d->params, param->sampler);
    } while (parser_accept(p, TOKEN_COMMA));
    parser_expect(p, TOKEN_CLOSE_PAREN);
}

/* array-suffix: '[' {qualifier | 'static'} [constant] ']' */
static derivation parse_array_suffix(parser *p) {
    derivation array = {.at = parser_take(p), .length = -1};
    while (parse_qualifier(p->next) || parser_at(p, TOKEN_STATIC))
        parser_take(p);
    if (!parser_at(p, TOKEN_CLOSE_BRACKET)) {
        array.length = parse_integer_constant(p);
        if (array.length < 0)
            FAIL(p, array.at, "an array's length cannot be negative");
    }
    parser_expect(p, TOKEN_CLOSE_BRACKET);
    return array;
}

static void parse_suffixes(parser *p, declarator *d, derivation_list *steps) {
    for (;;) {
        if (parser_at(p, TOKEN_OPEN_BRACKET)) {
            derivation array = parse_array_suffix(p);
            VEC_PUSH(p->memory, steps, array);
        } else if (p->cuda && parser_at(p, TOKEN_LESS) && d->name && !d->is_function) {
            d->template_arguments = p->next;
            p->next = cuda_skip_angles(p->next);
        } else if (parser_at(p, TOKEN_OPEN_PAREN) &&
                   !(p->cuda && cuda_at_direct_initializer(p, d))) {
            if (steps->count || d->is_function)
                FAIL(p, p->next, "function pointers are not supported");
            d->is_function = true;
            parse_parameters(p, d);
        } else if (!p->cuda && parser_at(p, TOKEN_LESS) && p->next[1].kind == TOKEN_GREATER) {
            p->next += 2;
            d->is_stream = true;
        } else {
            return;
        }
    }
}

/* declarator: '*' {qualifier} declarator | [name | '(' declarator ')'] {suffix}
 * The steps are listed from the name outwards. */
static void parse_derivations(parser *p, declarator *d, derivation_list *steps) {
    parser_nest(p);
    parse_attributes(p, &d->attributes);
    if (parser_at(p, TOKEN_STAR) ||
        (p->cuda && (parser_at(p, TOKEN_AND) || parser_at(p, TOKEN_AND_AND)))) {
        derivation pointer = {.at = parser_take(p)};
        while (parse_qualifier(p->next))
            pointer.qualifiers |= parse_qualifier(parser_take(p));
        parse_derivations(p, d, steps);
        VEC_PUSH(p->memory, steps, pointer);
    } else {
        if (parser_at(p, TOKEN_NAME)) {
            d->at = parser_take(p);
            d->name = d->at->symbol;
        } else if (parser_at(p, TOKEN_OPEN_PAREN) && p->next[1].kind != TOKEN_CLOSE_PAREN &&
                   !parse_starts_type(p, p->next + 1)) {
            parser_take(p);
            parse_derivations(p, d, steps);
            parser_expect(p, TOKEN_CLOSE_PAREN);
        }
        parse_suffixes(p, d, steps);
    }
    parser_unnest(p);
}

static const type *derive(parser *p, const type *base, const derivation *step) {
    if (step->at->kind == TOKEN_STAR)
        return parse_qualify(p, step->at, parser_pointer(p, step->at, base), step->qualifiers);
    if (step->at->kind != TOKEN_OPEN_BRACKET)
        return cuda_reference_to(p, step->at, base);
    if (base->is_reference)
        FAIL(p, step->at, "an array cannot hold references");
    if (base->is_unsized && step->length < 0)
        FAIL(p, step->at,
             "only an array's first length can be left out; a gather (T a[][]) is a kernel's "
             "parameter");
    if (step->length >= 0)
        return type_array(p->memory, step->at, base, (uint64_t)step->length);
    type *unsized = type_copy(p->memory, type_array(p->memory, step->at, base, 0));
    unsized->is_unsized = true;
    return unsized;
}

static const type *vectorized(parser *p, const declarator *d, const type *element) {
    uint32_t count = d->attributes.vector_count;
    if (!type_is_scalar_number(element) || element->scalar == SCALAR_BOOL ||
        !type_is_vector_size(count))
        FAIL(p, d->at, "there is no vector of %u '%s'", count, SPELL(p, element));
    return type_qualified(p->memory, type_vector(element->scalar, count), element->qualifiers);
}

/* A gather's extents are its argument's, whatever lengths are written. */
static uint32_t take_gather_rank(parser *p, const declarator *d, derivation_list *steps) {
    uint32_t rank = steps->count;
    for (uint32_t i = 0; i < rank; i++)
        if (steps->items[i].at->kind != TOKEN_OPEN_BRACKET)
            return 0;
    if (rank > STREAM_MAX_RANK)
        FAIL(p, d->at, "a stream has at most %d axes", STREAM_MAX_RANK);
    steps->count = 0;
    return rank;
}

declarator parse_declarator(parser *p, const specifiers *given) {
    declarator d = {.at = p->next, .is_kernel = given->is_kernel, .attributes = given->attributes};
    derivation_list steps = {0};
    parse_derivations(p, &d, &steps);
    parse_attributes(p, &d.attributes);
    d.type = d.attributes.vector_count ? vectorized(p, &d, given->type) : given->type;
    if (given->may_be_gather && !d.is_stream)
        d.gather_rank = take_gather_rank(p, &d, &steps);
    while (steps.count)
        d.type = derive(p, d.type, &steps.items[--steps.count]);
    if (d.is_stream && (d.type->base || d.is_function))
        FAIL(p, d.at, "a stream's elements must be numbers, vectors or structs");
    return d;
}

declarator parse_named_declarator(parser *p, const specifiers *given) {
    declarator d = parse_declarator(p, given);
    if (!d.name)
        FAIL(p, d.at, "expected a name");
    if (d.is_stream)
        FAIL(p, d.at, "only a kernel's parameter can be a stream");
    return d;
}
