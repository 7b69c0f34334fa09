/* Writes the part of a call's program that kernels/call.h describes. The caller's texts become
 * files of their own, so that an error points into them. */
#include "algo/call.h"
#include "base/embedded.h"
#include "base/text.h"
#include "runtime/scalar.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct writer {
    const algo_call *call;
    arena memory;
    text out;
    VEC(rn_header) files;
    text members, params, values, lets; /* of rn_inputs */
} writer;

/* A sequence or a zip. */
typedef struct column {
    const char *name, *type, *param;
} column;

typedef VEC(column) column_list;

#define FORMAT(...) arena_printf(&w->memory, __VA_ARGS__)
#define WRITE(...) text_printf(&w->out, __VA_ARGS__)

static void add_file(writer *w, const char *name, const char *contents) {
    VEC_PUSH(&w->memory, &w->files, (rn_header){name, FORMAT("%s\n", contents), 0});
}

/* With brackets of its own, so that the error for one that ends too early names this file. */
static void add_expression(writer *w, const char *name, const char *expression) {
    add_file(w, name, FORMAT("(\n#line 1\n%s\n)", expression));
}

static const char *in_capitals(writer *w, const char *name) {
    char *capitals = FORMAT("%s", name);
    for (char *c = capitals; *c; c++)
        *c = (char)toupper(*c);
    return capitals;
}

/* Defines `name` as the type. `known` spells an untyped one; without it, it is opaque. */
static void write_type(writer *w, const char *name, algo_type type, const char *known,
                       const char *owner) {
    const uint32_t bytes = type.size_bytes, unit_bytes = bytes % 4 ? 2 - bytes % 2 : 4;
    if (type.scalar)
        WRITE("typedef %s %s;\n", scalar_type_name(type.scalar, type.components).text, name);
    else if (known)
        WRITE("typedef %s %s;\n_Static_assert(sizeof(%s) == %u, \"the elements of %s have %u "
              "bytes, which is not the size of their type\");\n",
              known, name, name, bytes, owner, bytes);
    else if (bytes == 1)
        WRITE("typedef uchar %s;\n", name);
    else
        WRITE("typedef struct { %s units[%u]; } %s;\n",
              unit_bytes == 4   ? "uint"
              : unit_bytes == 2 ? "ushort"
                                : "uchar",
              bytes / unit_bytes, name);
}

/* The last word of a declaration. */
static const char *declared_name(writer *w, const char *declaration) {
    const char *name = declaration + strlen(declaration);
    while (name > declaration && (isalnum((unsigned char)name[-1]) || name[-1] == '_'))
        name--;
    if (!*name || isdigit((unsigned char)*name) || strpbrk(declaration, "\r\n\\/,;#\"'"))
        arena_fail(&w->memory, RN_ERROR_ARGUMENT,
                   "\"%s\" is not a declaration that ends with a name", declaration);
    return name;
}

static const char *add_param(writer *w, const char *type, const char *name) {
    text_printf(&w->members, " %s %s;", type, name);
    text_printf(&w->params, "%s%s %s", w->params.length ? ", " : "", type, name);
    text_printf(&w->values, "%s, ", name);
    return name;
}

/* Without compute it is a gather, which only the kernel's own body can read. */
static const char *add_array(writer *w, const char *type, const char *name) {
    if (w->call->schedule != ALGO_GATHERS)
        return add_param(w, FORMAT("global const %s *", type), name);
    text_printf(&w->params, ", %s %s[]", type, name);
    return name;
}

static void add_let(writer *w, const char *declaration) {
    const char *name = declared_name(w, declaration);
    const char *type = FORMAT("%.*s", (int)(name - declaration), declaration);
    if (!*type)
        arena_fail(&w->memory, RN_ERROR_ARGUMENT, "the let \"%s\" needs a type, as in \"float %s\"",
                   name, name);
    add_param(w, type, name);
    text_printf(&w->lets, " %s = (rn_from).%s;", declaration, name);
}

static column add_column(writer *w, const algo_chain *chain, const char *name, algo_type type,
                         const char *known) {
    const char *alias = FORMAT("rn_%s_%s_type", chain->name, name);
    write_type(w, alias, type, known, FORMAT("`%s`", name));
    return (column){name, alias, add_array(w, alias, FORMAT("rn_%s_%s_data", chain->name, name))};
}

static column add_zip(writer *w, const algo_chain *chain, const rn_step *step) {
    const char *name = declared_name(w, step->text);
    const char *known = FORMAT("%.*s", (int)(name - step->text), step->text);
    const algo_type type = algo_type_of(step->value.as.buffer);
    if (*known && type.scalar)
        arena_fail(&w->memory, RN_ERROR_ARGUMENT,
                   "the zip \"%s\" has a typed buffer, so it takes a name alone", step->text);
    if (strcmp(name, "x") == 0 || strcmp(name, "i") == 0)
        arena_fail(&w->memory, RN_ERROR_ARGUMENT, "a zip cannot be named %s", name);
    return add_column(w, chain, name, type, *known ? known : NULL);
}

/* In the order of algo_input_args(). */
static column_list add_params(writer *w, const algo_chain *chain) {
    const rn_input *input = chain->input;
    column_list columns = {0};
    add_param(w, "rn_index", FORMAT("rn_%s_bound", chain->name));
    const column first = chain->buffer ? add_column(w, chain, "x", chain->type, input->type_name)
                                       : (column){"x", "ulong", NULL};
    VEC_PUSH(&w->memory, &columns, first);
    for (int i = 0; i < 2; i++)
        if (chain->limits[i])
            add_array(w, "ulong", FORMAT("rn_%s_limit_%d", chain->name, i));
    for (const rn_step *step = input->steps; step < input->steps + input->step_count; step++) {
        if (step->kind == RN_STEP_LET)
            add_let(w, step->text);
        if (step->kind != RN_STEP_ZIP)
            continue;
        const column zip = add_zip(w, chain, step);
        VEC_PUSH(&w->memory, &columns, zip);
    }
    return columns;
}

static void write_readers(writer *w, const algo_chain *chain, column_list columns) {
    const char *name = chain->name;
    text members = {.memory = &w->memory}, one = members, run = members, ahead = members;
    for (const column *c = columns.items; c < columns.items + columns.count; c++) {
        text_printf(&members, " %s %s;", c->type, c->name);
        if (c->param) {
            text_printf(&ahead, " RN_PREFETCH((c).%s + (i), count);", c->param);
            text_printf(&one, "RN_ARRAY(c, %s)[i], ", c->param);
            text_printf(&run, "    RN_READ_RUN(%s, c.%s + i, e, .%s);\n", c->type, c->param,
                        c->name);
        } else {
            text_add(&one, "i, ");
            text_add(&run, "    RN_EACH(k, RN_RUN) e[k].x = i + k;\n");
        }
    }
    WRITE("typedef struct {%s } rn_%s_element;\n", members.bytes, name);
    WRITE("#define rn_%s_read(c, i) ((rn_%s_element){%s})\n", name, name, one.bytes);
    if (w->call->schedule != ALGO_GATHERS)
        WRITE("static void rn_%s_read_run(rn_inputs c, rn_index i, rn_%s_element *e) {\n%s}\n",
              name, name, run.bytes);
    WRITE("#define rn_%s_prefetch(c, i, count) ({%s })\n", name, text_string(&ahead));
    const char *length = FORMAT("(c).rn_%s_bound", name);
    for (int i = 0; i < 2; i++)
        if (chain->limits[i])
            length =
                FORMAT("(rn_index)min((ulong)%s, RN_ARRAY(c, rn_%s_limit_%d)[0])", length, name, i);
    WRITE("#define rn_%s_length(c) (%s)\n", name, length);
}

/* Each map opens a scope with a new `x`. The same statements give the value and, at file scope,
 * its type. */
static void write_steps(writer *w, const algo_chain *chain, column_list columns) {
    const char *name = chain->name;
    text names = {.memory = &w->memory}, steps = names, maps = names, ends = names;
    for (const column *c = columns.items; c < columns.items + columns.count; c++)
        text_printf(&names, " %s %s = rn_e.%s;", c->type, c->name, c->name);
    /* Filters after the last map leave the value set, for a partition and for code without
     * branches. */
    uint32_t final = chain->input->step_count;
    while (final && chain->input->steps[final - 1].kind != RN_STEP_MAP)
        final--;
    for (uint32_t i = 0; i < chain->input->step_count; i++) {
        const rn_step *step = &chain->input->steps[i];
        if (i == final)
            text_add(&steps, "*rn_value = x;\n");
        if (step->kind >= RN_STEP_ZIP)
            continue;
        const char *file = FORMAT("%s step %u", name, i + 1);
        const char *value = FORMAT("(\n#include \"%s\"\n)", file);
        add_expression(w, file, step->text);
        if (step->kind == RN_STEP_FILTER) {
            text_printf(&steps, "if (!%s) return false;\n", value);
            continue;
        }
        const char *map =
            FORMAT("__typeof__%s rn_x = %s; ({ __typeof__(rn_x) x = rn_x;\n", value, value);
        text_printf(&steps, "({ %s", map);
        text_printf(&maps, "({ %s", map);
        text_add(&ends, " }); });");
    }
    WRITE("typedef __typeof__(({ rn_inputs rn_c; rn_%s_element rn_e; ulong i; RN_LETS(rn_c)%s\n"
          "%s x;%s })) rn_%s_value;\n",
          name, names.bytes, text_string(&maps), text_string(&ends), name);
    WRITE("static bool rn_%s_apply(rn_inputs rn_c, rn_%s_element rn_e, ulong i, "
          "rn_%s_value *rn_value) {\nRN_LETS(rn_c)%s\n%s*rn_value = x;%s\nreturn true;\n}\n",
          name, name, name, names.bytes, text_string(&steps), text_string(&ends));
    WRITE("RN_DEFINE_VALUE_OF(%s)\n#define rn_%s_at(c, i) rn_%s_value_of(c, rn_%s_read(c, i), i)\n"
          "#define RN_%s_FILTERS %d\n",
          name, name, name, name, in_capitals(w, name), chain->has_filters);
}

static void write_inputs(writer *w) {
    const algo_call *call = w->call;
    column_list columns[ALGO_MAX_CHAINS];
    for (uint32_t i = 0; i < call->chain_count; i++)
        columns[i] = add_params(w, &call->chains[i]);
    WRITE("typedef struct {%s } rn_inputs;\n#define RN_INPUT_PARAMS %s\n"
          "#define RN_INPUTS ((rn_inputs){%s})\n#define RN_LETS(rn_from)%s\n",
          text_string(&w->members), text_string(&w->params), text_string(&w->values),
          text_string(&w->lets));
    for (uint32_t i = 0; i < call->chain_count; i++) {
        write_readers(w, &call->chains[i], columns[i]);
        write_steps(w, &call->chains[i], columns[i]);
    }
}

static void write_outputs(writer *w) {
    const algo_call *call = w->call;
    for (const algo_target *to = call->targets; to < call->targets + call->target_count; to++) {
        if (!to->buffer)
            continue;
        const algo_chain *like = to->need.typed_like;
        write_type(w, FORMAT("rn_%s_type", to->name), to->type,
                   like ? FORMAT("rn_%s_value", like->name) : NULL, FORMAT("`%s`", to->name));
        WRITE("#define RN_HAS_%s 1\n", in_capitals(w, to->name));
    }
}

static bool is_defined_again(const algo_call *call, const algo_definition *d) {
    for (const algo_definition *later = d + 1; later < call->defines + call->define_count; later++)
        if (strcmp(later->name, d->name) == 0)
            return true;
    return false;
}

static void write_definitions(writer *w) {
    const algo_call *call = w->call;
    for (const algo_definition *d = call->defines; d < call->defines + call->define_count; d++) {
        if (is_defined_again(call, d))
            continue;
        if (d->kind == ALGO_NUMBER)
            WRITE("#define %s %" PRIu64 "\n", d->name, d->number);
        else if (d->kind == ALGO_TEXT)
            WRITE("#define %s %s\n", d->name, d->text);
        else
            add_expression(w, d->name, d->text);
    }
}

static rn_source write_source(writer *w, const char *file) {
    const algo_call *call = w->call;
    w->out = w->members = w->params = w->values = w->lets = (text){.memory = &w->memory};
    write_definitions(w);
    WRITE("#define RN_GATHERS_ONLY %d\n", call->schedule == ALGO_GATHERS);
    WRITE("#define RN_IS_ALIGNED %d\n#ifndef RN_IS_LONG\n#define RN_IS_LONG %d\n#endif\n"
          "#include \"algo/kernels/call.h\"\n#include \"source\"\n",
          call->is_aligned, algo_is_long(call));
    add_file(w, "source", call->desc->source ? call->desc->source : "");
    write_inputs(w);
    write_outputs(w);
    WRITE("#include \"%s\"\n", file);
    return (rn_source){.name = "call.cl",
                       .text = w->out.bytes,
                       .headers = w->files.items,
                       .header_count = w->files.count,
                       .single_precision_constants = !(call->info->features & RN_FEATURE_DOUBLE)};
}

static rn_status write_and_add(writer *w, const char *file, algo_key key, rn_program **program) {
    if (setjmp(*w->memory.trap))
        return w->memory.status;
    const rn_source source = write_source(w, file);
    return algo_program_add(w->call->device, key, &source, program);
}

rn_status algo_make_program(const algo_call *call, const char *file, algo_key key,
                            rn_program **program) {
    jmp_buf trap;
    writer w = {.call = call, .memory.trap = &trap};
    const rn_status status = write_and_add(&w, file, key, program);
    arena_free(&w.memory);
    return status;
}
