/* Declaration specifiers: type words, qualifiers, structs, unions and enums. */
#include "front/check.h"
#include "front/cuda.h"

static const type *typedef_name(parser *p, const token *t) {
    if (t->kind != TOKEN_NAME)
        return NULL;
    const binding *b = parser_lookup(p, t);
    if (!b)
        return !p->cuda || cuda_is_opencl_name(t) ? type_named(t->symbol->name) : NULL;
    return b->kind == BINDING_TYPE ? b->type : NULL;
}

bool parse_starts_type(parser *p, const token *t) {
    return (t->kind >= TOKEN_VOID && t->kind <= TOKEN_ATTRIBUTE) ||
           (p->cuda && cuda_names_type_template(t)) || typedef_name(p, t);
}

uint32_t parse_qualifier(const token *t) {
    switch (t->kind) {
    case TOKEN_CONST: return QUALIFIER_CONST;
    case TOKEN_VOLATILE: return QUALIFIER_VOLATILE;
    case TOKEN_RESTRICT: return QUALIFIER_RESTRICT;
    case TOKEN_GLOBAL: return QUALIFIER_GLOBAL;
    case TOKEN_LOCAL: return QUALIFIER_LOCAL;
    case TOKEN_CONSTANT: return QUALIFIER_CONSTANT;
    case TOKEN_PRIVATE: return QUALIFIER_PRIVATE;
    case TOKEN_READ_ONLY: return QUALIFIER_READ_ONLY;
    case TOKEN_WRITE_ONLY: return QUALIFIER_WRITE_ONLY;
    case TOKEN_READ_WRITE: return QUALIFIER_READ_WRITE;
    default: return 0;
    }
}

const type *parse_qualify(parser *p, const token *at, const type *t, uint32_t qualifiers) {
    t = type_qualified(p->memory, t, qualifiers);
    if (__builtin_popcount(t->qualifiers & QUALIFIER_SPACES) > 1)
        FAIL(p, at, "a type can have only one address space");
    return t;
}

static void check_member_names(parser *p, const record *r, const member *m) {
    if (m->name && record_find(r, m->name))
        FAIL(p, m->at, "there are two members named '%s'", m->name->name);
    for (uint32_t i = 0; !m->name && i < m->type->record->members.count; i++)
        check_member_names(p, r, &m->type->record->members.items[i]);
}

static void add_member(parser *p, record *r, member m) {
    if ((!type_is_complete(m.type) && !m.type->is_unsized) || m.type->kind == TYPE_IMAGE)
        FAIL(p, m.at, "a member cannot have type '%s'", SPELL(p, m.type));
    if (m.type->is_reference)
        FAIL(p, m.at, "a member cannot be a reference; use a pointer");
    if (type_space(m.type) != IR_PRIVATE)
        FAIL(p, m.at, "a member cannot have an address space of its own");
    r->name_count += 1 + (m.name ? 0 : m.type->record->name_count);
    if (r->name_count > MAX_MEMBERS)
        FAIL(p, m.at, "there are more than the limit of %d members", MAX_MEMBERS);
    check_member_names(p, r, &m);
    VEC_PUSH(p->memory, &r->members, m);
}

/* member-declaration: specifiers [declarator {',' declarator}] ';' */
static void parse_member_declaration(parser *p, record *r) {
    const token *at = p->next;
    specifiers given = parse_specifiers(p);
    if (parser_accept(p, TOKEN_SEMICOLON)) {
        if (given.type->kind == TYPE_RECORD && !given.type->record->tag && !given.type->alias)
            add_member(p, r, (member){.at = at, .type = given.type});
        return;
    }
    do {
        declarator d = parse_declarator(p, &given);
        if (parser_at(p, TOKEN_COLON))
            FAIL(p, p->next, "bit-fields are not supported");
        if (!d.name || d.is_function || d.is_stream)
            FAIL(p, d.at, "expected a member's name");
        add_member(p, r,
                   (member){.at = d.at,
                            .name = d.name,
                            .type = d.type,
                            .least_align_bytes = d.attributes.align_bytes,
                            .is_packed = d.attributes.is_packed});
    } while (parser_accept(p, TOKEN_COMMA));
    parser_expect(p, TOKEN_SEMICOLON);
}

/* The type that a tag already names, if this mention of it means that type. */
static const type *known_tag(parser *p, const token *keyword, const token *tag) {
    bool declares = parser_at(p, TOKEN_OPEN_BRACE) || parser_at(p, TOKEN_SEMICOLON);
    symbol *name = tag ? tag->symbol : NULL;
    if (p->cuda && name && !declares && !(name->tag && name->tag->scope_depth)) {
        name = cuda_resolve(p, tag);
        if (!name->tag)
            cuda_load_name(p, name);
    }
    const binding *b = name ? name->tag : NULL;
    if (!b || (declares && !parser_is_in_scope(p, b)))
        return NULL;
    const record *r = b->type->record;
    if (keyword->kind != (!r ? TOKEN_ENUM : r->is_union ? TOKEN_UNION : TOKEN_STRUCT))
        FAIL(p, tag, "'%s' is already the tag of '%s'", tag->symbol->name, SPELL(p, b->type));
    if (parser_at(p, TOKEN_OPEN_BRACE) && (!r || r->is_complete || r->is_being_defined))
        FAIL(p, tag, "'%s' is already defined", SPELL(p, b->type));
    return b->type;
}

/* In C++ a tag is a type's name too. */
static void bind_tag(parser *p, const token *tag, const type *t) {
    parser_bind(p, tag, &tag->symbol->tag, BINDING_TYPE)->type = t;
    if (p->cuda && !parser_is_in_scope(p, tag->symbol->ordinary))
        parser_bind(p, tag, &tag->symbol->ordinary, BINDING_TYPE)->type = t;
}

static const token *parse_tag(parser *p, attributes *found) {
    parse_attributes(p, found);
    const token *tag = parser_accept(p, TOKEN_NAME);
    if (p->cuda && parser_at(p, TOKEN_LESS))
        p->next = cuda_skip_angles(p->next); /* a specialisation's arguments */
    if (!tag && !parser_at(p, TOKEN_OPEN_BRACE) && !parser_at(p, TOKEN_COLON))
        parser_fail_expected(p, "a name or '{'");
    return tag;
}

/* record: ('struct' | 'union') attributes [name] ['{' {member-declaration} '}' attributes] */
static const type *parse_record(parser *p) {
    const token *keyword = parser_take(p);
    if (p->cuda && cuda_names_type_template(p->next) &&
        cuda_skip_angles(p->next + 1)->kind != TOKEN_OPEN_BRACE &&
        cuda_skip_angles(p->next + 1)->kind != TOKEN_COLON)
        return cuda_parse_template_type(p);
    attributes found = {0};
    const token *tag = parse_tag(p, &found);
    const type *t = known_tag(p, keyword, tag);
    if (!t) {
        record *fresh = ARENA_NEW(p->memory, record);
        fresh->tag = tag ? tag->symbol : NULL;
        fresh->is_named_by_tag = tag && p->cuda;
        fresh->is_union = keyword->kind == TOKEN_UNION;
        t = type_copy(p->memory, &(type){.kind = TYPE_RECORD, .record = fresh});
        if (tag)
            bind_tag(p, tag, t);
    }
    if (p->cuda && parser_at(p, TOKEN_COLON))
        cuda_fail_class(p, p->next);
    if (!parser_accept(p, TOKEN_OPEN_BRACE))
        return t;
    t->record->is_being_defined = true;
    if (p->cuda) /* C++ keeps what a struct declares to itself */
        parser_open_scope(p);
    while (!parser_accept(p, TOKEN_CLOSE_BRACE)) {
        if (parser_at(p, TOKEN_STATIC_ASSERT))
            parse_static_assert(p);
        else if (!parser_accept(p, TOKEN_SEMICOLON) &&
                 !(p->cuda && cuda_parse_other_member(p, tag)))
            parse_member_declaration(p, t->record);
    }
    if (p->cuda)
        cuda_close_struct_scope(p, t->record);
    parse_attributes(p, &found);
    if (p->cuda && !t->record->members.count) /* C++ gives every struct a size */
        t->record->size_bytes = 1;
    record_complete(p->memory, keyword, t->record, found.is_packed, found.align_bytes);
    return t;
}

/* As in gcc and clang: unsigned unless a value is negative, and as wide as the values need. */
static scalar enum_scalar(int64_t lowest, int64_t highest, uint32_t least_bytes) {
    uint32_t bytes = least_bytes;
    while (bytes < sizeof(int64_t)) {
        int64_t limit = (int64_t)1 << (8 * bytes - (lowest < 0));
        if (lowest >= -limit && highest < limit)
            break;
        bytes *= 2;
    }
    return scalar_integer(bytes, lowest < 0);
}

static void bind_enumerator(parser *p, const token *name, int64_t value, const type *fixed) {
    binding *b = parser_bind(p, name, &name->symbol->ordinary, BINDING_ENUMERATOR);
    bool fits_int = value >= INT32_MIN && value <= INT32_MAX;
    b->type = fixed
                  ? fixed
                  : type_scalar(fits_int ? SCALAR_INT : enum_scalar(value, value, sizeof(int32_t)));
    b->bits = (uint64_t)value & ir_kind_mask(scalars[b->type->scalar].kind);
}

typedef struct enumeration {
    const token *tag;
    const type *fixed; /* C++ can name the integer that holds it */
    bool is_scoped;
    int64_t lowest, highest;
} enumeration;

/* enumerators: '{' name ['=' constant] {',' ...} [','] '}' */
static void parse_enumerators(parser *p, enumeration *e) {
    if (!parser_accept(p, TOKEN_OPEN_BRACE))
        FAIL(p, p->next - 1, "this enum is not defined");
    int64_t value = -1;
    do {
        const token *name = parser_expect(p, TOKEN_NAME);
        parse_attributes(p, &(attributes){0});
        value = parser_accept(p, TOKEN_ASSIGN) ? parse_integer_constant(p)
                                               : (int64_t)((uint64_t)value + 1);
        if (!e->is_scoped)
            bind_enumerator(p, name, value, e->fixed);
        if (p->cuda && e->tag)
            bind_enumerator(p, cuda_qualified(p, e->tag, name), value, e->fixed);
        e->lowest = value < e->lowest ? value : e->lowest;
        e->highest = value > e->highest ? value : e->highest;
    } while (parser_accept(p, TOKEN_COMMA) && !parser_at(p, TOKEN_CLOSE_BRACE));
    parser_expect(p, TOKEN_CLOSE_BRACE);
}

/* enum: 'enum' ['class'] attributes [name] [':' type-name] [enumerators attributes] */
static const type *parse_enum(parser *p) {
    const token *keyword = parser_take(p);
    attributes found = {0};
    enumeration e = {
        .is_scoped = p->cuda && (parser_accept(p, TOKEN_CLASS) || parser_accept(p, TOKEN_STRUCT))};
    e.tag = parse_tag(p, &found);
    if (p->cuda && parser_accept(p, TOKEN_COLON)) {
        e.fixed = parse_specifiers(p).type;
        if (!type_is_scalar_integer(e.fixed))
            FAIL(p, keyword, "an enum is held in an integer, not in '%s'", SPELL(p, e.fixed));
    }
    const type *known = known_tag(p, keyword, e.tag);
    if (known)
        return known;
    parse_enumerators(p, &e);
    parse_attributes(p, &found);
    if (p->cuda && !e.lowest && e.highest <= INT32_MAX) /* it is promoted to int */
        e.lowest = -1;
    scalar holder = enum_scalar(e.lowest, e.highest, found.is_packed ? 1 : sizeof(int32_t));
    type *t = type_copy(p->memory, type_scalar(e.fixed ? e.fixed->scalar : holder));
    if (e.tag) {
        t->alias = arena_printf(p->memory, "enum %s", e.tag->symbol->name);
        bind_tag(p, e.tag, t);
    }
    return t;
}

/* typeof: '__typeof__' '(' (type-name | expression) ')' */
static const type *parse_typeof(parser *p) {
    parser_take(p);
    parser_expect(p, TOKEN_OPEN_PAREN);
    /* The operand never runs, so even at file scope it may have statements. */
    function *outer = p->function;
    if (!outer) {
        p->function = ARENA_NEW(p->memory, function);
        *p->function = (function){.name = "", .result = &type_void};
    }
    const type *t = parse_starts_type(p, p->next)
                        ? parse_type_name(p)
                        : type_unqualified(p->memory, parse_expression(p)->type);
    p->function = outer;
    parser_expect(p, TOKEN_CLOSE_PAREN);
    return t;
}

/* The words that make up a type such as `unsigned long int`. */
typedef struct type_words {
    const type *base; /* from any word but those below */
    uint32_t shorts, longs, signs;
    bool is_unsigned;
} type_words;

static bool has_words(const type_words *words) {
    return words->base || words->shorts || words->longs || words->signs;
}

static const type *parse_base_type(parser *p, const type_words *words) {
    const type *t = NULL;
    switch (p->next->kind) {
    case TOKEN_CLASS: cuda_fail_class(p, p->next);
    case TOKEN_STRUCT:
    case TOKEN_UNION: return parse_record(p);
    case TOKEN_ENUM: return parse_enum(p);
    case TOKEN_TYPEOF: return parse_typeof(p);
    case TOKEN_VOID: t = &type_void; break;
    case TOKEN_BOOL: t = type_scalar(SCALAR_BOOL); break;
    case TOKEN_CHAR:
    case TOKEN_INT:
    case TOKEN_HALF:
    case TOKEN_FLOAT:
    case TOKEN_DOUBLE: t = type_named(p->next->symbol->name); break;
    case TOKEN_AUTO: t = type_copy(p->memory, &(type){.is_auto = true, .alias = "auto"}); break;
    default:
        if (!has_words(words) && p->cuda && cuda_names_type_template(p->next))
            return cuda_parse_template_type(p);
        t = has_words(words) ? NULL : typedef_name(p, p->next);
    }
    if (t)
        parser_take(p);
    return t;
}

static const type *combine_words(parser *p, const token *at, const type_words *words) {
    if (!has_words(words) && parser_at(p, TOKEN_NAME))
        parser_fail_unknown(p, p->next, "type");
    if (!has_words(words))
        parser_fail_expected(p, "a type");
    if (!words->shorts && !words->longs && !words->signs)
        return words->base;
    bool is_char = words->base == type_scalar(SCALAR_CHAR) && !words->shorts && !words->longs;
    bool is_int = !words->base || words->base == type_scalar(SCALAR_INT);
    if ((!is_char && !is_int) || words->signs > 1 || 2 * words->shorts + words->longs > 2)
        FAIL(p, at, "these words do not make a type");
    uint32_t bytes = is_char ? 1 : words->shorts ? 2 : words->longs ? 8 : 4;
    return type_scalar(scalar_integer(bytes, !words->is_unsigned));
}

/* Takes a keyword that needs no more than noting. */
static bool parse_plain_word(parser *p, specifiers *found, type_words *words) {
    token_kind kind = p->next->kind;
    switch (kind) {
    case TOKEN_TYPEDEF:
    case TOKEN_EXTERN:
    case TOKEN_STATIC:
        if (found->storage != TOKEN_END && found->storage != kind)
            FAIL(p, p->next, "'%s' does not go with '%s'", token_kind_spelling(kind),
                 token_kind_spelling(found->storage));
        found->storage = kind;
        break;
    case TOKEN_REGISTER:
    case TOKEN_TYPENAME: break;
    case TOKEN_CONSTEXPR: found->is_constexpr = true; break;
    case TOKEN_DEVICE:
        found->cuda_space = found->cuda_space == TOKEN_END ? kind : found->cuda_space;
        break;
    case TOKEN_DEVICE_CONSTANT:
    case TOKEN_SHARED: found->cuda_space = kind; break;
    case TOKEN_INLINE: found->is_inline = true; break;
    case TOKEN_ENTRY:
    case TOKEN_KERNEL: found->is_kernel = true; break;
    case TOKEN_SHORT: words->shorts++; break;
    case TOKEN_LONG: words->longs++; break;
    case TOKEN_SIGNED:
    case TOKEN_UNSIGNED:
        words->signs++;
        words->is_unsigned = kind == TOKEN_UNSIGNED;
        break;
    default: return false;
    }
    parser_take(p);
    return true;
}

/* specifiers: {storage-class | qualifier | type-word | record | enum | typedef-name | attributes}
 */
specifiers parse_specifiers(parser *p) {
    const token *at = p->next;
    specifiers found = {0};
    type_words words = {0};
    uint32_t qualifiers = 0;
    parser_nest(p);
    for (;;) {
        const token *word = p->next;
        if (parse_qualifier(word)) {
            qualifiers |= parse_qualifier(parser_take(p));
        } else if (parser_at(p, TOKEN_ATTRIBUTE)) {
            parse_attributes(p, &found.attributes);
        } else if (!has_words(&words) && parse_at_stream_word(p, "reduce")) {
            parser_take(p);
            found.is_kernel = found.is_reduction = true;
        } else if (!parse_plain_word(p, &found, &words)) {
            const type *base = parse_base_type(p, &words);
            if (!base)
                break;
            if (words.base)
                FAIL(p, word, "a declaration can have only one type; is a ';' missing?");
            words.base = base;
        }
    }
    parser_unnest(p);
    found.type = parse_qualify(p, at, combine_words(p, at, &words), qualifiers);
    return found;
}

/* type-name: specifiers abstract-declarator */
const type *parse_type_name(parser *p) {
    specifiers given = parse_specifiers(p);
    declarator d = parse_declarator(p, &given);
    if (d.name || d.is_function || d.is_stream || given.storage != TOKEN_END)
        FAIL(p, d.at, "expected only a type here");
    return d.type;
}
