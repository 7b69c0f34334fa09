/* Types a call of a built-in function by its signature in the table.
 *
 * Where OpenCL's overloads would be ambiguous, this is more lenient: scalars are spread over
 * vectors, and differing scalars meet as they would in arithmetic. */
#include "front/builtin.h"
#include "front/check.h"

#include <string.h>

enum {
    NO_SAMPLER_FLAGS = 0x10 /* CLK_FILTER_NEAREST, with texel coordinates and no addressing */
};

typedef struct checker {
    parser *p;
    const token *at;
    const builtin_name *name;
    char letters[8]; /* of the parameters */
    expr_list args;
    const type *generic;
} checker;

static _Noreturn void fail_arguments(const checker *c) {
    text types = {.memory = c->p->memory};
    for (uint32_t i = 0; i < c->args.count; i++)
        text_printf(&types, "%s%s", i ? ", " : "", SPELL(c->p, c->args.items[i]->type));
    FAIL(c->p, c->at, "'%s' does not take (%s)", c->at->symbol->name, text_string(&types));
}

static void require(const checker *c, bool holds) {
    if (!holds)
        fail_arguments(c);
}

static bool allows(const checker *c, scalar s) {
    return c->name->entry->scalars >> s & 1;
}

/* An int literal takes the type of the other arguments if it fits, as in add_sat(byte, 1). */
static bool literal_fits(const expr *e, scalar s) {
    return e->kind == EXPR_CONSTANT && e->type->scalar == SCALAR_INT && s != SCALAR_BOOL &&
           e->bits <= INT32_MAX &&
           (scalars[s].bytes > 2 || e->bits >> (8 * scalars[s].bytes - scalars[s].is_signed) == 0);
}

static bool suits_all(const checker *c, scalar s) {
    for (uint32_t i = 0; i < c->args.count; i++) {
        const expr *e = c->args.items[i];
        if (c->letters[i] == 'g' && e->type->scalar != s && !literal_fits(e, s))
            return false;
    }
    return true;
}

static scalar common_scalar(const checker *c) {
    scalar common = SCALAR_INT;
    uint32_t widths = 0;
    for (uint32_t i = 0; i < c->args.count; i++) {
        scalar s = c->args.items[i]->type->scalar;
        if (c->letters[i] != 'g')
            continue;
        if (s != SCALAR_BOOL && suits_all(c, s))
            return s;
        common = scalar_common(common, s);
        widths |= scalars[s].bytes;
    }
    require(c, !(c->name->entry->flags & BUILTIN_EXACT) || widths == scalars[common].bytes);
    return common;
}

/* The nearest scalar that the function takes. Floats never become integers. */
static scalar allowed_scalar(const checker *c, scalar s) {
    if (allows(c, s))
        return s;
    if (!scalar_is_float(s) && allows(c, SCALAR_UINT))
        return s != SCALAR_ULONG && allows(c, SCALAR_INT) ? SCALAR_INT : SCALAR_UINT;
    return allows(c, SCALAR_FLOAT) ? SCALAR_FLOAT : s;
}

static const type *generic_from_values(const checker *c) {
    const type *vector = NULL;
    for (uint32_t i = 0; i < c->args.count; i++) {
        const type *t = c->args.items[i]->type;
        if (c->letters[i] == 'g') {
            require(c, t->kind == TYPE_NUMBER);
            vector = type_is_vector(t) ? t : vector;
        }
    }
    if (vector)
        return type_vector(vector->scalar, vector->count);
    return type_scalar(allowed_scalar(c, common_scalar(c)));
}

static const type *find_generic(const checker *c) {
    size_t pointer = strcspn(c->letters, "PWALCT");
    if (c->letters[pointer]) {
        const type *t = c->args.items[pointer]->type;
        require(c, t->kind == TYPE_POINTER && t->base->kind == TYPE_NUMBER);
        require(c, t->base->count == 1 || c->letters[pointer] == 'C');
        return type_vector(t->base->scalar, t->base->count);
    }
    if (strchr(c->letters, 'g'))
        return generic_from_values(c);
    uint32_t allowed = c->name->entry->scalars;
    return type_scalar(allowed ? (scalar)__builtin_ctz(allowed) : SCALAR_INT);
}

static void check_generic(const checker *c) {
    const builtin *entry = c->name->entry;
    const type *t = c->generic;
    require(c, !entry->scalars || allows(c, t->scalar));
    require(c, !(entry->flags & BUILTIN_GEOMETRIC) || t->count <= 4);
    require(c, !(entry->flags & BUILTIN_SPATIAL) || t->count >= 3);
    if (entry->rule == builtin_convert)
        require(c, t->count == c->name->type->count);
    if (entry->rule == builtin_reinterpret)
        require(c, type_size(t) == type_size(c->name->type));
    if (entry->rule == builtin_vstore && c->letters[0] == 'g')
        require(c, t->count == c->name->count);
    if (entry->rule == builtin_shuffle)
        require(c, t->count != 1 && t->count != 3);
}

static const type *coordinate_type(const checker *c, const type *given, bool may_be_float) {
    static const uint32_t counts[] = {
        [KERNEL_TEXTURE_1D] = 1, [KERNEL_TEXTURE_1D_BUFFER] = 1, [KERNEL_TEXTURE_1D_ARRAY] = 2,
        [KERNEL_TEXTURE_2D] = 2, [KERNEL_TEXTURE_2D_ARRAY] = 4,  [KERNEL_TEXTURE_3D] = 4};
    bool is_float = may_be_float && given->kind == TYPE_NUMBER && scalar_is_float(given->scalar);
    return type_vector(is_float ? SCALAR_FLOAT : SCALAR_INT, counts[c->args.items[0]->type->shape]);
}

/* The type that a letter stands for; null for those that take their argument as it is. */
static const type *letter_type(const checker *c, char letter, const type *given) {
    const type *t = c->generic;
    const scalar_info *info = &scalars[t->scalar];
    switch (letter) {
    case 'g': return t;
    case 's': return type_scalar(t->scalar);
    case 'r': return check_truth_type(t);
    case 'u': return type_vector(scalar_integer(info->bytes, false), t->count);
    case 'w': return type_vector(scalar_integer(2 * info->bytes, info->is_signed), t->count);
    case 'f': return type_vector(info->bytes == 4 ? SCALAR_FLOAT : SCALAR_DOUBLE, t->count);
    case 'n': return type_vector(SCALAR_INT, t->count);
    case 'X': return type_vector(t->scalar, given->count);
    case 't': return c->name->type;
    case 'V': return type_vector(t->scalar, c->name->count);
    case 'F': return type_vector(SCALAR_FLOAT, c->name->count);
    case 'M': return type_vector(scalar_is_float(t->scalar) ? SCALAR_FLOAT : SCALAR_INT, 8);
    case 'Q': return type_vector(t->scalar, 4);
    case 'D': return type_vector(SCALAR_INT, given->shape == KERNEL_TEXTURE_3D ? 4 : 2);
    case 'c':
    case 'd': return coordinate_type(c, given, letter == 'c');
    case 'v': return &type_void;
    case 'b': return type_scalar(SCALAR_BOOL);
    case 'i': return type_scalar(SCALAR_INT);
    case 'j': return type_scalar(SCALAR_UINT);
    case 'z': return type_scalar(SCALAR_ULONG);
    case 'B': return type_vector(SCALAR_UINT, 4);
    case 'S': return &type_sampler;
    case 'e': return &type_event;
    default: return NULL;
    }
}

static void check_image(const checker *c, char letter, const expr *e) {
    const type *t = e->type;
    require(c, t->kind == TYPE_IMAGE);
    require(c, letter != 'Y' || t->shape == KERNEL_TEXTURE_1D_ARRAY ||
                   t->shape == KERNEL_TEXTURE_2D_ARRAY);
    if (letter == 'R' && (t->qualifiers & QUALIFIER_WRITE_ONLY))
        FAIL(c->p, e->at, "a write_only image cannot be read");
    if (letter == 'O' && !(t->qualifiers & (QUALIFIER_WRITE_ONLY | QUALIFIER_READ_WRITE)))
        FAIL(c->p, e->at, "only a write_only or read_write image can be written");
}

static void check_pointer(const checker *c, char letter, const expr *e) {
    require(c, e->type->kind == TYPE_POINTER);
    const type *pointee = e->type->base;
    if (strchr("WAGNK", letter) && (pointee->qualifiers & (QUALIFIER_CONST | QUALIFIER_CONSTANT)))
        FAIL(c->p, e->at, "'%s' cannot write to read-only data", c->at->symbol->name);
    if (strchr("AL", letter) &&
        (type_space(pointee) == IR_PRIVATE || type_space(pointee) == IR_CONSTANT))
        FAIL(c->p, e->at, "atomics work only on global and local memory");
    if (letter == 'G' || letter == 'N')
        require(c, type_same(pointee, letter_type(c, letter == 'G' ? 'g' : 'n', pointee)));
    if (letter == 'T' && type_space(pointee) != IR_GLOBAL && type_space(pointee) != IR_LOCAL)
        FAIL(c->p, e->at, "a matrix must be in global or local memory");
    if (letter == 'T')
        require(c, type_same(pointee, c->generic));
    if (letter == 'H' || letter == 'K')
        require(c, type_same(pointee, type_scalar(SCALAR_HALF)));
}

static expr *check_parameter(const checker *c, uint32_t index) {
    char letter = c->letters[index];
    expr *e = c->args.items[index];
    const type *t = letter_type(c, letter, e->type);
    if (t) {
        require(c, check_converts(c->p, e, t));
        require(c,
                letter != 'g' || scalar_is_float(t->scalar) || !scalar_is_float(e->type->scalar));
        return check_convert(c->p, e, t);
    }
    if (strchr("ROIY", letter)) {
        check_image(c, letter, e);
    } else if (letter == 'm' || letter == 'x') {
        require(c, e->type->kind == TYPE_NUMBER && !scalar_is_float(e->type->scalar));
        require(c, letter == 'm' ? e->type->count == c->generic->count : e->type->count > 1);
        if (e->type->count == 1)
            return check_condition(c->p, e);
    } else {
        check_pointer(c, letter, e);
    }
    return e;
}

static void read_letters(checker *c) {
    const char *letters = c->name->entry->signature + 1;
    uint32_t count = 0;
    for (const char *letter = letters; *letter; letter++)
        if (*letter != '?')
            c->letters[count++] = *letter;
    check_argument_count(c->p, c->at, c->args.count, (uint32_t)strcspn(letters, "?"), count);
}

static void add_missing_sampler(checker *c) {
    if (c->name->entry->rule != builtin_read_image || c->args.count != 2)
        return;
    expr *coordinates = c->args.items[1];
    require(c,
            coordinates->type->kind == TYPE_NUMBER && !scalar_is_float(coordinates->type->scalar));
    c->args.items[1] = expr_constant(c->p, c->at, &type_sampler, NO_SAMPLER_FLAGS);
    VEC_PUSH(c->p->memory, &c->args, coordinates);
}

expr *builtin_check(parser *p, const token *name, expr_list arguments) {
    for (uint32_t i = 0; i < arguments.count; i++)
        arguments.items[i] = check_value(p, arguments.items[i]);
    checker c = {.p = p, .at = name, .name = name->symbol->builtin, .args = arguments};
    const builtin *entry = c.name->entry;
    if (entry->rule == builtin_printf) {
        c.generic = type_scalar(SCALAR_INT);
        arguments = builtin_check_printf(p, name, arguments);
    } else {
        add_missing_sampler(&c);
        read_letters(&c);
        c.generic = find_generic(&c);
        check_generic(&c);
        arguments = (expr_list){0};
        for (uint32_t i = 0; i < c.args.count; i++)
            VEC_PUSH(p->memory, &arguments, check_parameter(&c, i));
    }
    const type *last = arguments.count ? arguments.items[arguments.count - 1]->type : &type_void;
    const type *result = letter_type(&c, entry->signature[0], last);
    expr *e = expr_make(p, EXPR_BUILTIN, name, result, arguments.items, arguments.count);
    e->builtin.name = c.name;
    e->builtin.generic = c.generic;
    e->is_cheap &= (entry->flags & BUILTIN_CHEAP) != 0;
    e->is_constant &= (entry->flags & BUILTIN_FOLDS) != 0;
    if (p->function && strstr(entry->name, "sub_group"))
        p->function->uses_subgroups = true;
    if ((entry->flags & BUILTIN_GROUP) || entry->rule == builtin_query ||
        entry->rule == builtin_linear_query)
        parser_note_beyond_streams(p, name);
    return e;
}
