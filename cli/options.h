/* The command line after the command's name, checked for its form but not against any kernel. */
#ifndef RUNNEL_CLI_OPTIONS_H
#define RUNNEL_CLI_OPTIONS_H

#include "files/formats.h"

#include <runnel/launch.h>
#include <runnel/mode.h>

/* Bits for the options that a command takes. */
typedef enum option_set {
    OPTION_DEVICE = 1 << 0,
    OPTION_SOURCE = 1 << 1, /* -D and -I */
    OPTION_LAUNCH =
        1 << 2, /* --out, --part, --global, --shared, --mode, --time, --tune and --check */
    OPTION_TARGET = 1 << 3, /* --to and -o */
    OPTION_JSON = 1 << 4,
    OPTION_FILES = 1 << 5, /* --to, --out-dir and those of file_options */
    OPTION_GROUP = 1 << 6, /* --local */
    OPTION_AHEAD = 1 << 7, /* -o and --depfile */
} option_set;

typedef struct text_list {
    const char **items;
    size_t count;
} text_list;

typedef struct output_option {
    const char *name, *path;
    bool has_shape;
    array_shape shape;
} output_option;

typedef struct part_option {
    const char *name;
    size_t rank;
    rn_substream part;
} part_option;

typedef struct launch_size {
    uint32_t rank; /* zero: not given */
    size_t extent[3];
} launch_size;

/* The texts point into argv, which parsing cuts up. */
typedef struct options {
    char **operands;
    size_t operand_count;
    const char *device, *target, *output_path, *output_folder;
    file_options file;
    text_list defines, include_dirs;
    output_option *outputs;
    part_option *parts;
    size_t output_count, part_count;
    launch_size global, local, shared;
    rn_mode mode;
    const char *dependency_path;
    bool wants_help, wants_json, wants_time, wants_tuning, wants_checks;
} options;

/* argv[0] is the command's name. */
void options_parse(options *self, unsigned allowed, int argc, char **argv);
void options_free(options *self);

/* Cuts NAME=VALUE in two, leaving the name in `text`. Returns the value. */
char *options_split_assignment(char *text);

/* The file that the first operand names, and the program in it. `device` may be null. */
rn_source options_source(const options *self);
rn_program *options_load_program(const options *self, rn_device *device);

#endif
