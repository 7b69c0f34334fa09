/* Installs the keywords, the predefined macros and the caller's. A predefined macro stays text
 * until it is used, because this runs at every process start. */
#include "front/preprocess.h"

#include <string.h>

typedef enum dialects {
    OPENCL = 1,
    CUDA = 2,
    BOTH = OPENCL | CUDA,
} dialects;

static const struct {
    const char *spelling;
    token_kind kind;
    dialects dialects;
} keywords[] = {
#define KEYWORD(name, spelling, dialects) {spelling, TOKEN_##name, dialects},
#define KEYWORD_ALIAS KEYWORD
#include "front/tokens.def"
};

static const struct {
    const char *name, *definition;
    dialects dialects;
} macros[] = {
#define MACRO(name, definition, dialects) {name, definition, dialects},
#include "front/predefined.def"
#undef MACRO
};

static symbol *intern(preprocessor *pp, const char *name) {
    return symbol_intern(pp->memory, pp->symbols, name, strlen(name));
}

static void install(preprocessor *pp, const char *name, macro_kind kind, const char *definition) {
    macro *m = ARENA_NEW(pp->memory, macro);
    m->kind = kind;
    m->unread = definition;
    intern(pp, name)->macro = m;
}

/* `option` is NAME, NAME=VALUE or NAME(PARAMETERS)=VALUE. */
static void define_option(preprocessor *pp, const char *option) {
    include_digest(pp, option, strlen(option));
    char *line = arena_printf(pp->memory, "%s%s", option, strchr(option, '=') ? "" : "=1");
    line[strcspn(line, "=")] = ' ';
    macro_define(pp, &(token){0}, macro_lex(pp, "<command line>", line));
}

static bool is_lacking(const front_source *source, const char *name) {
    return (source->lacks_double && strcmp(name, "cl_khr_fp64") == 0) ||
           (source->lacks_atomics_64 && strstr(name, "cl_khr_int64")) ||
           (source->lacks_subgroups && strstr(name, "cl_khr_subgroup"));
}

void predefined_install(preprocessor *pp) {
    const front_source *source = pp->source;
    dialects own = pp->symbols->is_cuda ? CUDA : OPENCL;
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        if (keywords[i].dialects & own)
            intern(pp, keywords[i].spelling)->keyword = keywords[i].kind;
    for (size_t i = 0; i < COUNT_OF(macros); i++)
        if ((macros[i].dialects & own) && !is_lacking(source, macros[i].name))
            install(pp, macros[i].name, MACRO_UNREAD, macros[i].definition);
    install(pp, "__FILE__", MACRO_FILE, NULL);
    install(pp, "__LINE__", MACRO_LINE, NULL);
    install(pp, "__COUNTER__", MACRO_COUNTER, NULL);
    uint32_t version = source->language_version ? source->language_version : 120;
    if (own == OPENCL)
        install(pp, "__OPENCL_C_VERSION__", MACRO_UNREAD, arena_printf(pp->memory, " %u", version));
    if (source->fast_math)
        install(pp, "__FAST_RELAXED_MATH__", MACRO_UNREAD, " 1");

    uint32_t options[] = {version,
                          source->fast_math,
                          source->single_precision_constants,
                          source->lacks_double,
                          source->lacks_atomics_64,
                          source->lacks_subgroups,
                          source->is_library,
                          pp->symbols->is_brook,
                          source->define_count};
    include_digest(pp, options, sizeof options);
}

void predefined_add_options(preprocessor *pp) {
    for (uint32_t i = 0; i < pp->source->define_count; i++)
        define_option(pp, pp->source->defines[i]);
}
