/* The option strings of clBuildProgram, clCompileProgram and clLinkProgram. */
#ifndef RUNNEL_ICD_OPTIONS_H
#define RUNNEL_ICD_OPTIONS_H

#include "object.h"

typedef enum option_stage {
    OPTIONS_COMPILE = 1 << 0,
    OPTIONS_LINK = 1 << 1,
} option_stage;

typedef struct build_options {
    rn_source source; /* without text or headers */
    bool creates_library, enables_link_options, asks_for_arg_info;
    const char *refused; /* the option that made it invalid, if one did */
    char *words;
    const char **lists;
} build_options;

/* Gives CL_INVALID_BUILD_OPTIONS for anything that the stage does not take. The caller frees the
 * options whatever the result. */
cl_int options_parse(const char *text, option_stage stage, build_options *options);
void options_free(build_options *options);

#endif
