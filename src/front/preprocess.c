/* Obeys directives, and collects the expanded tokens for the parser. */
#include "front/preprocess.h"

#include "front/literal.h"

#include <string.h>

/* An open #if. */
struct condition {
    token directive;
    bool is_active;  /* the current group is kept */
    bool is_settled; /* no later group can be */
    bool has_else;
};

void preprocess_warn(preprocessor *pp, const token *at, const char *message) {
    if (pp->source->warnings_are_errors)
        FAIL_AT(pp->memory, at, "%s (warnings are errors)", message);
}

static token take(open_file *file) {
    token t = file->ahead;
    file->ahead = lexer_next(&file->in);
    return t;
}

static void append(preprocessor *pp, token_list *list, token t) {
    if (list->count >= MAX_TOKENS)
        FAIL_AT(pp->memory, &t, "the source has more than the limit of %d tokens", MAX_TOKENS);
    VEC_PUSH(pp->memory, list, t);
}

static token_span take_line(preprocessor *pp) {
    open_file *file = include_current(pp);
    pp->line.count = 0;
    while (!file->ahead.starts_line)
        append(pp, &pp->line, take(file));
    return (token_span){pp->line.items, pp->line.count};
}

static token_span expand(preprocessor *pp, token_span words) {
    token_list expanded = macro_expand_all(pp, words);
    return (token_span){expanded.items, expanded.count};
}

static symbol *macro_name(preprocessor *pp, const token *directive, token_span words) {
    if (!words.count || words.items[0].kind != TOKEN_NAME)
        FAIL_AT(pp->memory, directive, "#%s needs a macro's name", directive->symbol->name);
    return words.items[0].symbol;
}

static bool is_skipping(const preprocessor *pp) {
    return pp->conditions.count && !pp->conditions.items[pp->conditions.count - 1].is_active;
}

static bool holds(preprocessor *pp, const token *directive, token_span words) {
    if (token_is_named(directive, "ifdef"))
        return macro_name(pp, directive, words)->macro != NULL;
    if (token_is_named(directive, "ifndef"))
        return macro_name(pp, directive, words)->macro == NULL;
    pp->is_in_condition = true;
    words = expand(pp, words);
    pp->is_in_condition = false;
    return condition_evaluate(pp, directive, words);
}

static void obey_if(preprocessor *pp, const token *directive, token_span words) {
    bool is_skipped = is_skipping(pp);
    bool is_active = !is_skipped && holds(pp, directive, words);
    VEC_PUSH(pp->memory, &pp->conditions,
             (struct condition){*directive, is_active, is_active || is_skipped, false});
}

static struct condition *open_condition(preprocessor *pp, const token *directive) {
    if (pp->conditions.count == include_current(pp)->outer_conditions)
        FAIL_AT(pp->memory, directive, "#%s without #if", directive->symbol->name);
    return &pp->conditions.items[pp->conditions.count - 1];
}

/* Also #elif. */
static void obey_else(preprocessor *pp, const token *directive, token_span words) {
    struct condition *open = open_condition(pp, directive);
    if (open->has_else)
        FAIL_AT(pp->memory, directive, "#%s after #else", directive->symbol->name);
    open->has_else = token_is_named(directive, "else");
    open->is_active = !open->is_settled && (open->has_else || holds(pp, directive, words));
    open->is_settled |= open->is_active;
}

static void obey_endif(preprocessor *pp, const token *directive, token_span words) {
    (void)words;
    open_condition(pp, directive);
    pp->conditions.count--;
}

static void obey_undef(preprocessor *pp, const token *directive, token_span words) {
    macro_name(pp, directive, words)->macro = NULL;
}

static char *unquote(preprocessor *pp, const token *string) {
    return arena_string(pp->memory, string->bytes + 1, string->length - 2);
}

static void obey_include(preprocessor *pp, const token *directive, token_span words) {
    if (words.count && words.items[0].kind == TOKEN_NAME)
        words = expand(pp, words);
    if (words.count && words.items[0].kind == TOKEN_STRING) {
        include_file(pp, words.items, unquote(pp, words.items), true);
    } else if (words.count > 2 && words.items[0].kind == TOKEN_LESS &&
               words.items[words.count - 1].kind == TOKEN_GREATER) {
        token_span inside = {words.items + 1, words.count - 2};
        include_file(pp, words.items, macro_spell(pp, inside), false);
    } else {
        FAIL_AT(pp->memory, directive, "#include needs \"FILE\" or <FILE>");
    }
}

static void obey_line(preprocessor *pp, const token *directive, token_span words) {
    source_place last = (words.count ? &words.items[words.count - 1] : directive)->place;
    words = expand(pp, words);
    if (!words.count || words.items[0].kind != TOKEN_NUMBER)
        FAIL_AT(pp->memory, directive, "#line needs a line number");
    number_literal line = literal_number(pp->memory, words.items);
    if (line.is_float || line.bits > INT32_MAX)
        FAIL_AT(pp->memory, words.items, "this is not a line number");

    open_file *file = include_current(pp);
    source_file *renamed = ARENA_NEW(pp->memory, source_file);
    *renamed = *file->in.file;
    renamed->line_shift = 0;
    uint32_t physical_line = include_line(pp, (source_place){renamed, last.offset});
    renamed->line_shift = (int32_t)((int64_t)line.bits - physical_line - 1);
    if (words.count > 1 && words.items[1].kind == TOKEN_STRING) {
        text name = {.memory = pp->memory};
        literal_string(&name, &words.items[1]);
        renamed->name = text_string(&name);
    }
    file->in.file = file->ahead.place.file = renamed;
}

static void obey_error(preprocessor *pp, const token *directive, token_span words) {
    FAIL_AT(pp->memory, directive, "#error %s", macro_spell(pp, words));
}

static void obey_warning(preprocessor *pp, const token *directive, token_span words) {
    preprocess_warn(pp, directive, arena_printf(pp->memory, "#warning %s", macro_spell(pp, words)));
}

static void obey_pragma(preprocessor *pp, const token *directive, token_span words) {
    (void)directive;
    pragma_obey(pp, words);
}

static const struct directive {
    const char *name;
    void (*obey)(preprocessor *pp, const token *directive, token_span words);
    bool is_conditional;
} directives[] = {
    {"define", macro_define, false},  {"if", obey_if, true},
    {"ifdef", obey_if, true},         {"ifndef", obey_if, true},
    {"elif", obey_else, true},        {"else", obey_else, true},
    {"endif", obey_endif, true},      {"undef", obey_undef, false},
    {"include", obey_include, false}, {"pragma", obey_pragma, false},
    {"line", obey_line, false},       {"error", obey_error, false},
    {"warning", obey_warning, false},
};

static void obey_directive(preprocessor *pp) {
    token_span line = take_line(pp);
    if (!line.count)
        return;
    const token *name = line.items;
    for (size_t i = 0; i < COUNT_OF(directives); i++) {
        if (!token_is_named(name, directives[i].name))
            continue;
        if (directives[i].is_conditional || !is_skipping(pp))
            directives[i].obey(pp, name, (token_span){line.items + 1, line.count - 1});
        return;
    }
    if (is_skipping(pp))
        return;
    if (name->kind != TOKEN_NUMBER)
        FAIL_AT(pp->memory, name, "unknown directive '#%.*s'", TOKEN_SHOWN(name));
    obey_line(pp, name, line); /* a line marker, as in the output of cpp */
}

token preprocess_read(preprocessor *pp) {
    for (;;) {
        open_file *file = include_current(pp);
        token t = take(file);
        if (t.kind == TOKEN_HASH && t.starts_line) {
            obey_directive(pp);
        } else if (t.kind == TOKEN_END) {
            if (pp->conditions.count > file->outer_conditions)
                FAIL_AT(pp->memory, &pp->conditions.items[pp->conditions.count - 1].directive,
                        "this condition has no #endif");
            if (pp->files.count == 1)
                return t;
            pp->files.count--;
        } else if (!is_skipping(pp)) {
            return t;
        }
    }
}

/* FP_CONTRACT lasts until the end of the braces that hold it. */
static void follow_braces(preprocessor *pp, const token *t) {
    if (t->kind == TOKEN_OPEN_BRACE)
        VEC_PUSH(pp->memory, &pp->outer_may_contract, pp->may_contract);
    else if (t->kind == TOKEN_CLOSE_BRACE && pp->outer_may_contract.count)
        pp->may_contract = pp->outer_may_contract.items[--pp->outer_may_contract.count];
}

static _Noreturn void fail_stray(preprocessor *pp, const token *t) {
    if (t->bytes[0] == '"' || t->bytes[0] == '\'')
        FAIL_AT(pp->memory, t, "this quote is never closed");
    FAIL_AT(pp->memory, t, "unexpected character (byte 0x%02x)", (unsigned char)t->bytes[0]);
}

static void prepare_for_parser(preprocessor *pp, token *t) {
    if (t->kind == TOKEN_NAME)
        t->kind = t->symbol->keyword;
    else if (t->kind == TOKEN_STRAY && !symbols_allow_host_code(pp->symbols))
        fail_stray(pp, t);
    t->may_contract = pp->may_contract;
    follow_braces(pp, t);
}

void preprocess_emit(preprocessor *pp, token t) {
    prepare_for_parser(pp, &t);
    append(pp, &pp->output, t);
}

/* Emits the open file, and gives its end. */
static token emit_file(preprocessor *pp) {
    const symbol *pragma = symbol_intern(pp->memory, pp->symbols, "_Pragma", strlen("_Pragma"));
    for (;;) {
        token t = macro_next(pp);
        if (t.kind == TOKEN_END) {
            pp->files.count = 0;
            return t;
        }
        if (t.kind == TOKEN_NAME && t.symbol == pragma)
            pragma_obey_operator(pp, &t);
        else
            preprocess_emit(pp, t);
    }
}

token *preprocess(arena *memory, const front_source *source, symbol_table *symbols,
                  preprocess_inputs *inputs) {
    static const char *const cuda_prelude[] = {
        CUDA_PRELUDE_FOLDER "types.cuh",   CUDA_PRELUDE_FOLDER "math.cuh",
        CUDA_PRELUDE_FOLDER "integer.cuh", CUDA_PRELUDE_FOLDER "half.cuh",
        CUDA_PRELUDE_FOLDER "threads.cuh", CUDA_PRELUDE_FOLDER "complex.cuh",
        CUDA_PRELUDE_FOLDER "random.cuh",  CUDA_PRELUDE_FOLDER "memory.cuh"};
    preprocessor pp = {.memory = memory, .source = source, .symbols = symbols, .inputs = inputs};
    predefined_install(&pp);
    /* The prelude comes before the caller's macros, which might change it. */
    bool has_prelude = symbols->is_cuda && !source->is_library;
    for (size_t i = 0; has_prelude && i < COUNT_OF(cuda_prelude); i++) {
        include_embedded(&pp, cuda_prelude[i]);
        emit_file(&pp);
    }
    predefined_add_options(&pp);
    pp.may_contract = !source->is_library;
    include_main_file(&pp);
    token end = emit_file(&pp);
    if (has_prelude) {
        include_embedded(&pp, CUDA_PRELUDE_FOLDER "instances.cuh");
        emit_file(&pp);
    }
    preprocess_emit(&pp, end);
    return pp.output.items;
}
