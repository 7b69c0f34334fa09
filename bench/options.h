/* The benchmark's command line. */
#ifndef RUNNEL_BENCH_OPTIONS_H
#define RUNNEL_BENCH_OPTIONS_H

#include "measure.h"

typedef struct bench_options {
    const char *devices[MAX_DEVICES]; /* with none, Runnel's default */
    size_t device_count;
    const char *peers;        /* names between commas; null: all */
    const char *intel_prefix; /* null: where scripts/install-intel-opencl puts it */
    bench_size size;          /* SIZE_COUNT: whichever suits the device */
    size_t rounds;
    size_t local_size[2];
    bool is_start_up_only;
    char **patterns; /* of case names; none: all */
    size_t pattern_count;
} bench_options;

extern const char *const size_names[SIZE_COUNT];

/* Exits after --help, --list or a mistake. */
bench_options options_parse(int argc, char **argv);

bool options_select(const bench_options *options, const bench_case *spec);

#endif
