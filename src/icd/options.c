/* Splits an option string into words, with a shell's quotes and backslashes, and reads them. */
#include "options.h"

#include <ctype.h>
#include <stddef.h>

enum {
    BOTH_STAGES = OPTIONS_COMPILE | OPTIONS_LINK,
    NO_FLAG =
        0, /* allows something that the compiler never does, or asks for what it always does */
};

#define FLAG(member) offsetof(build_options, member)

static const struct {
    const char *name;
    unsigned stages;
    size_t flag;
} switches[] = {
    {"-cl-fast-relaxed-math", BOTH_STAGES, FLAG(source.fast_math)},
    {"-cl-single-precision-constant", OPTIONS_COMPILE, FLAG(source.single_precision_constants)},
    {"-Werror", OPTIONS_COMPILE, FLAG(source.warnings_are_errors)},
    {"-create-library", OPTIONS_LINK, FLAG(creates_library)},
    {"-enable-link-options", OPTIONS_LINK, FLAG(enables_link_options)},
    {"-cl-denorms-are-zero", BOTH_STAGES, FLAG(source.flush_subnormals)},
    {"-cl-no-signed-zeros", BOTH_STAGES, NO_FLAG},
    {"-cl-no-signed-zeroes", BOTH_STAGES, NO_FLAG},
    {"-cl-unsafe-math-optimizations", BOTH_STAGES, NO_FLAG},
    {"-cl-finite-math-only", BOTH_STAGES, NO_FLAG},
    {"-cl-fp32-correctly-rounded-divide-sqrt", OPTIONS_COMPILE, NO_FLAG},
    {"-cl-mad-enable", OPTIONS_COMPILE, NO_FLAG},
    {"-cl-opt-disable", OPTIONS_COMPILE, NO_FLAG},
    {"-cl-strict-aliasing", OPTIONS_COMPILE, NO_FLAG},
    {"-cl-kernel-arg-info", OPTIONS_COMPILE, FLAG(asks_for_arg_info)},
    {"-g", OPTIONS_COMPILE, NO_FLAG},
    {"-w", OPTIONS_COMPILE, NO_FLAG},
};

static const struct {
    const char *name;
    uint32_t version;
} standards[] = {{"-cl-std=CL1.0", 100}, {"-cl-std=CL1.1", 110}, {"-cl-std=CL1.2", 120}};

typedef struct word_reader {
    const char *text;
    char *out;
    bool has_open_quote;
} word_reader;

/* The next word, or null at the end. */
static const char *next_word(word_reader *reader) {
    const char *in = reader->text;
    while (isspace((unsigned char)*in))
        in++;
    if (!*in)
        return NULL;
    char *word = reader->out, *out = word, quote = 0;
    for (; *in && (quote || !isspace((unsigned char)*in)); in++) {
        if (*in == '\\' && in[1] && strchr("\"' \\", in[1]))
            *out++ = *++in;
        else if (quote ? *in == quote : *in == '"' || *in == '\'')
            quote = (char)(quote ? 0 : *in);
        else
            *out++ = *in;
    }
    *out++ = '\0';
    *reader = (word_reader){in, out, quote != 0};
    return word;
}

static bool read_switch(const char *word, option_stage stage, build_options *options) {
    for (size_t i = 0; i < COUNT_OF(switches); i++) {
        if (strcmp(word, switches[i].name) != 0 || !(switches[i].stages & stage))
            continue;
        if (switches[i].flag != NO_FLAG)
            *((bool *)options + switches[i].flag) = true;
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(standards) && stage == OPTIONS_COMPILE; i++) {
        if (strcmp(word, standards[i].name) == 0) {
            options->source.language_version = standards[i].version;
            return true;
        }
    }
    return false;
}

cl_int options_parse(const char *text, option_stage stage, build_options *options) {
    size_t room = strlen(text) + 1;
    *options = (build_options){.words = malloc(room), .lists = calloc(room, 2 * sizeof(char *))};
    if (!options->words || !options->lists)
        return CL_OUT_OF_HOST_MEMORY;
    rn_source *source = &options->source;
    const char **defines = options->lists, **dirs = options->lists + room;
    source->defines = defines;
    source->include_dirs = dirs;

    word_reader reader = {text, options->words, false};
    for (const char *word; (word = next_word(&reader));) {
        bool is_valid;
        if (stage == OPTIONS_COMPILE && word[0] == '-' && (word[1] == 'D' || word[1] == 'I')) {
            const char *value = word[2] ? word + 2 : next_word(&reader);
            if (word[1] == 'D')
                defines[source->define_count++] = value;
            else
                dirs[source->include_dir_count++] = value;
            is_valid = value != NULL;
        } else {
            is_valid = read_switch(word, stage, options);
        }
        if (!is_valid || reader.has_open_quote) {
            options->refused = word;
            return CL_INVALID_BUILD_OPTIONS;
        }
    }
    bool is_valid = options->creates_library || !options->enables_link_options;
    return is_valid ? CL_SUCCESS : CL_INVALID_BUILD_OPTIONS;
}

void options_free(build_options *options) {
    free(options->words);
    free(options->lists);
}
