#include "options.h"
#include "fail.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* getopt_long's code for an option without a short form. */
enum {
    DEVICE = 256,
    OUT,
    PART,
    GLOBAL,
    LOCAL,
    SHARED,
    TIME,
    TUNE,
    CHECK,
    DEPFILE,
    MODE,
    TO,
    OUT_DIR,
    INDEX,
    LEVEL,
    JSON,
    FORMAT, /* the first of texture_options */
    QUALITY,
    MIPS,
    LINEAR,
    OPAQUE,
    SRGB,
    DX10,
};

static const struct option long_options[] = {
    {"device", required_argument, NULL, DEVICE},
    {"out", required_argument, NULL, OUT},
    {"part", required_argument, NULL, PART},
    {"global", required_argument, NULL, GLOBAL},
    {"local", required_argument, NULL, LOCAL},
    {"shared", required_argument, NULL, SHARED},
    {"mode", required_argument, NULL, MODE},
    {"time", no_argument, NULL, TIME},
    {"tune", no_argument, NULL, TUNE},
    {"check", no_argument, NULL, CHECK},
    {"depfile", required_argument, NULL, DEPFILE},
    {"to", required_argument, NULL, TO},
    {"out-dir", required_argument, NULL, OUT_DIR},
    {"index", required_argument, NULL, INDEX},
    {"level", required_argument, NULL, LEVEL},
    {"format", required_argument, NULL, FORMAT},
    {"quality", required_argument, NULL, QUALITY},
    {"mips", no_argument, NULL, MIPS},
    {"linear", no_argument, NULL, LINEAR},
    {"opaque", no_argument, NULL, OPAQUE},
    {"srgb", no_argument, NULL, SRGB},
    {"dx10", no_argument, NULL, DX10},
    {"json", no_argument, NULL, JSON},
    {"help", no_argument, NULL, 'h'},
    {0},
};

static unsigned set_of(int code) {
    switch (code) {
    case DEVICE: return OPTION_DEVICE;
    case 'D':
    case 'I': return OPTION_SOURCE;
    case TO: return OPTION_TARGET | OPTION_FILES;
    case OUT_DIR:
    case LEVEL:
    case INDEX: return OPTION_FILES;
    case 'o': return OPTION_TARGET | OPTION_AHEAD;
    case DEPFILE: return OPTION_AHEAD;
    case JSON: return OPTION_JSON;
    case LOCAL: return OPTION_GROUP;
    case 'h': return ~0U;
    default: return code >= FORMAT ? OPTION_FILES : OPTION_LAUNCH;
    }
}

/* Whole numbers with a separator between them. Returns how many, or zero if the text is wrong. */
static size_t parse_extents(const char *text, const char *separators, size_t *extents,
                            size_t capacity) {
    for (size_t count = 0; count < capacity && isdigit((unsigned char)*text);) {
        char *end = NULL;
        errno = 0;
        extents[count++] = strtoull(text, &end, 10);
        if (errno || !strchr(separators, *end))
            break;
        if (!*end)
            return count;
        text = end + 1;
    }
    return 0;
}

static launch_size parse_launch_size(const char *option, const char *text) {
    launch_size size = {0};
    size.rank = (uint32_t)parse_extents(text, ",", size.extent, 3);
    if (!size.rank)
        fail_usage("%s takes X[,Y[,Z]] in whole numbers, not '%s'", option, text);
    return size;
}

static size_t parse_count(const char *option, const char *text) {
    size_t count = 0;
    if (!parse_extents(text, "", &count, 1))
        fail_usage("%s takes a whole number, not '%s'", option, text);
    return count;
}

char *options_split_assignment(char *text) {
    char *equals = strchr(text, '=');
    if (!equals || equals == text || !equals[1])
        fail_usage("expected NAME=VALUE, not '%s'", text);
    *equals = '\0';
    return equals + 1;
}

static output_option parse_output(char *text) {
    if (!strchr(text, '='))
        fail_usage("--out takes NAME=FILE, with a parameter's name, not '%s'", text);
    char *path = options_split_assignment(text), *colon = strrchr(path, ':');
    output_option output = {.name = text, .path = path};
    if (!colon || strchr(colon, '.')) /* before the extension, a colon is part of the name */
        return output;
    *colon = '\0';
    output.has_shape = true;
    output.shape.rank = parse_extents(colon + 1, "xX", output.shape.extent, MAX_AXES);
    if (!output.shape.rank)
        fail_usage("--out takes a shape such as 480x640, not '%s'", colon + 1);
    return output;
}

static part_option parse_part(char *text) {
    const char *ranges = options_split_assignment(text);
    size_t bounds[2 * RN_MAX_RANK];
    size_t count = parse_extents(ranges, ":,", bounds, sizeof bounds / sizeof *bounds);
    part_option option = {.name = text, .rank = count / 2};
    bool is_right = count && count % 2 == 0;
    const char *mark = ranges;
    for (size_t i = 0; is_right && i < count; i++, mark++) {
        mark += strcspn(mark, ":,");
        is_right = i % 2 ? *mark != ':' && bounds[i] > bounds[i - 1] : *mark == ':';
    }
    if (!is_right)
        fail_usage("--part takes a range FIRST:END for each axis, such as 10:20,0:640, not '%s'",
                   ranges);
    for (size_t axis = 0; axis < option.rank; axis++) {
        const size_t *range = &bounds[count - 2 - 2 * axis];
        option.part.first[axis] = range[0];
        option.part.extent[axis] = range[1] - range[0];
    }
    return option;
}

/* The position of `text` among words that have bars between them. */
static unsigned parse_word(const char *option, const char *words, const char *text) {
    unsigned position = 0;
    for (const char *word = words; *word; position++) {
        size_t length = strcspn(word, "|");
        if (strlen(text) == length && strncasecmp(word, text, length) == 0)
            return position;
        word += length + (word[length] == '|');
    }
    fail_usage("%s takes %s, not '%s'", option, words, text);
}

static void take_texture_option(texture_options *self, int code, const char *word,
                                const char *value) {
    self->first_option = self->first_option ? self->first_option : word;
    switch (code) {
    case FORMAT:
        self->has_format = true;
        self->codec.format = parse_word("--format", "bc1|bc2|bc3|bc4|bc5|bc4s|bc5s", value);
        break;
    case QUALITY: self->codec.quality = parse_word("--quality", "default|fast|best", value); break;
    case MIPS: self->codec.level_count = RN_BC_ALL_LEVELS; break;
    case LINEAR: self->codec.is_linear = true; break;
    case OPAQUE: self->codec.ignores_alpha = true; break;
    case SRGB: self->is_marked_srgb = true; break;
    default: self->has_dx10_header = true; break;
    }
    if (self->is_marked_srgb && (self->codec.is_linear || self->codec.format > RN_BC3))
        fail_usage("--srgb goes with bc1, bc2 or bc3, and not with --linear");
}

static rn_mode parse_mode(const char *text) {
    rn_mode mode = RN_MODE_AUTO;
    while (rn_mode_name(mode) && strcmp(text, rn_mode_name(mode)) != 0)
        mode++;
    if (!rn_mode_name(mode))
        fail_usage("--mode takes auto, fragment or compute, not '%s'", text);
    return mode;
}

static void take_option(options *self, int code, char *value) {
    switch (code) {
    case DEVICE: self->device = value; break;
    case 'D': self->defines.items[self->defines.count++] = value; break;
    case 'I': self->include_dirs.items[self->include_dirs.count++] = value; break;
    case OUT: self->outputs[self->output_count++] = parse_output(value); break;
    case PART: self->parts[self->part_count++] = parse_part(value); break;
    case GLOBAL: self->global = parse_launch_size("--global", value); break;
    case SHARED:
        self->shared = parse_launch_size("--shared", value);
        if (self->shared.rank != 1)
            fail_usage("--shared takes one number of bytes");
        break;
    case LOCAL: self->local = parse_launch_size("--local", value); break;
    case MODE: self->mode = parse_mode(value); break;
    case TIME: self->wants_time = true; break;
    case TUNE: self->wants_tuning = true; break;
    case DEPFILE: self->dependency_path = value; break;
    case CHECK: self->wants_checks = true; break;
    case TO: self->target = value; break;
    case 'o': self->output_path = value; break;
    case OUT_DIR: self->output_folder = value; break;
    case INDEX:
        self->file.has_index = true;
        self->file.index = parse_count("--index", value);
        break;
    case LEVEL: self->file.level = parse_count("--level", value); break;
    case JSON: self->wants_json = true; break;
    default: self->wants_help = true; break;
    }
}

void options_parse(options *self, unsigned allowed, int argc, char **argv) {
    *self = (options){
        .operands = allocate((size_t)argc, sizeof(char *)),
        .defines.items = allocate((size_t)argc, sizeof(char *)),
        .include_dirs.items = allocate((size_t)argc, sizeof(char *)),
        .outputs = allocate((size_t)argc, sizeof(output_option)),
        .parts = allocate((size_t)argc, sizeof(part_option)),
    };
    for (;;) {
        const char *word = argv[optind];
        int code = getopt_long(argc, argv, "-:D:I:o:h", long_options, NULL);
        if (code == -1)
            break;
        if (code == 1)
            self->operands[self->operand_count++] = optarg;
        else if (code == ':')
            fail_usage("%s needs a value", word);
        else if (code == '?' || !(set_of(code) & allowed))
            fail_usage("'%s' has no option %s", argv[0], word);
        else if (code >= FORMAT)
            take_texture_option(&self->file.texture, code, word, optarg);
        else
            take_option(self, code, optarg);
    }
    while (optind < argc) /* after "--" */
        self->operands[self->operand_count++] = argv[optind++];
}

void options_free(options *self) {
    free(self->operands);
    free(self->defines.items);
    free(self->include_dirs.items);
    free(self->outputs);
    free(self->parts);
}

rn_source options_source(const options *self) {
    return (rn_source){
        .name = self->operands[0],
        .defines = self->defines.items,
        .define_count = self->defines.count,
        .include_dirs = self->include_dirs.items,
        .include_dir_count = self->include_dirs.count,
    };
}

rn_program *options_load_program(const options *self, rn_device *device) {
    const rn_source source = options_source(self);
    rn_program *program = NULL;
    check(rn_program_create(device, &source, 1, &program));
    return program;
}
