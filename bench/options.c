/* The benchmark's command line. */
#include "options.h"

#include <err.h>
#include <fnmatch.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    EXIT_USAGE = 2,
    DEFAULT_ROUNDS = 7,
    MAX_LOCAL_SIZE = 1 << 16,
};

const char *const size_names[SIZE_COUNT] = {"small", "large", "huge"};

static const char usage[] =
    "Usage: runnel-bench [OPTION]... [CASE]...\n"
    "Times Runnel and its peers in turn, and checks that their results agree.\n"
    "CASE is a name or a pattern such as '*_odd'. With none, all cases run, then the start-up.\n"
    "\n"
    "  --device LIST    such as cpu or cuda,vulkan; default: the best. The first one picks the\n"
    "                   peers: PoCL and Intel for a CPU, nvcc and OpenCL for a GPU. Put cl:\n"
    "                   before a name for Runnel's OpenCL driver, command: for `runnel run`, or\n"
    "                   tuned: for launches with tuning\n"
    "  --size SIZE      small, large (default on a CPU) or huge (default on a GPU)\n"
    "  --rounds N       turns that each contender gets; the median counts (default: 7)\n"
    "  --peers LIST     any of pocl,intel,nvcc,opencl, or none, which leaves results unchecked\n"
    "  --local X[,Y]    Runnel's local size for kernels that leave it open\n"
    "  --start-up       time only process start to first result (default case: saxpy)\n"
    "  --intel PREFIX   the conda environment that has intel-opencl-rt\n"
    "  --list           print the names of the cases\n";

/* Reads a number up to a comma or the end, and steps over both. */
static size_t take_count(char **text, size_t limit) {
    char *end = NULL;
    unsigned long count = strtoul(*text, &end, 10);
    if (count < 1 || count > limit || (*end && *end != ','))
        errx(EXIT_USAGE, "'%s' is not a number from 1 to %zu", *text, limit);
    *text = *end ? end + 1 : end;
    return count;
}

static bench_size parse_size(const char *name) {
    for (bench_size size = 0; size < SIZE_COUNT; size++)
        if (strcmp(name, size_names[size]) == 0)
            return size;
    errx(EXIT_USAGE, "the size is small, large or huge, not '%s'", name);
}

static void take_devices(bench_options *options, char *list) {
    for (char *name; (name = strsep(&list, ","));) {
        if (options->device_count == MAX_DEVICES)
            errx(EXIT_USAGE, "at most %d devices can take part", MAX_DEVICES);
        options->devices[options->device_count++] = name;
    }
}

static void require_match(const char *pattern) {
    for (size_t i = 0; i < bench_case_count; i++)
        if (fnmatch(pattern, bench_cases[i].name, 0) == 0)
            return;
    errx(EXIT_USAGE, "no case matches '%s'; --list names them", pattern);
}

bench_options options_parse(int argc, char **argv) {
    static const struct option known[] = {
        {"device", required_argument, NULL, 'd'}, {"size", required_argument, NULL, 's'},
        {"rounds", required_argument, NULL, 'r'}, {"peers", required_argument, NULL, 'p'},
        {"local", required_argument, NULL, 'l'},  {"intel", required_argument, NULL, 'i'},
        {"start-up", no_argument, NULL, 'u'},     {"list", no_argument, NULL, 'L'},
        {"help", no_argument, NULL, 'h'},         {0},
    };
    bench_options options = {.size = SIZE_COUNT, .rounds = DEFAULT_ROUNDS};
    for (int code; (code = getopt_long(argc, argv, "", known, NULL)) != -1;) {
        char *value = optarg;
        switch (code) {
        case 'd': take_devices(&options, value); break;
        case 's': options.size = parse_size(value); break;
        case 'r': options.rounds = take_count(&value, MAX_ROUNDS); break;
        case 'p': options.peers = value; break;
        case 'i': options.intel_prefix = value; break;
        case 'u': options.is_start_up_only = true; break;
        case 'l':
            for (size_t axis = 0; axis < 2 && *value; axis++)
                options.local_size[axis] = take_count(&value, MAX_LOCAL_SIZE);
            break;
        case 'L':
            for (size_t i = 0; i < bench_case_count; i++)
                puts(bench_cases[i].name);
            exit(EXIT_SUCCESS);
        case 'h': fputs(usage, stdout); exit(EXIT_SUCCESS);
        default: fputs(usage, stderr); exit(EXIT_USAGE);
        }
    }
    options.patterns = argv + optind;
    options.pattern_count = (size_t)(argc - optind);
    for (size_t i = 0; i < options.pattern_count; i++)
        require_match(options.patterns[i]);
    return options;
}

bool options_select(const bench_options *options, const bench_case *spec) {
    for (size_t i = 0; i < options->pattern_count; i++)
        if (fnmatch(options->patterns[i], spec->name, 0) == 0)
            return true;
    return options->pattern_count == 0;
}
