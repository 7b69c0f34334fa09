/* runnel-bench: runs the chosen cases, table by table. Exits with 1 if any contender fails or
 * disagrees. */
#include "lineup.h"
#include "report.h"

#include <err.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const family_titles[FAMILY_COUNT] = {
    [FAMILY_NARROW] = "8- and 16-bit kernels", [FAMILY_WORDS] = "32-bit streaming kernels",
    [FAMILY_ORDINARY] = "Other kernels",       [FAMILY_STREAM] = "Byte stream kernels",
    [FAMILY_TEXTURE] = "Texture kernels",      [FAMILY_COPY] = "Device copy",
    [FAMILY_LAUNCH] = "Launch and wait",
};

/* Outputs that start with contents are read as well as written. */
static double moved_bytes(const bench_case *spec, bench_size size) {
    bench_plan plan = bench_plan_make(spec, size);
    double bytes = 0;
    for (size_t i = 0; spec->is_streaming && i < plan.arg_count; i++) {
        const bench_arg *arg = plan.args[i].spec;
        bool is_updated = arg->role == ROLE_OUTPUT && arg->fill != FILL_ZERO;
        bytes += (double)plan.args[i].size_bytes * (is_updated ? 2 : 1);
    }
    return bytes;
}

/* The copy is the yardstick of every streaming case. */
static bool is_chosen(const bench_options *options, const bench_case *spec) {
    for (size_t i = 0; spec->family == FAMILY_COPY && i < bench_case_count; i++)
        if (bench_cases[i].is_streaming && options_select(options, &bench_cases[i]))
            return true;
    return options_select(options, spec);
}

static void run_family(contest *all, report_table *table, const bench_options *options,
                       bench_family family) {
    bool has_heading = false;
    for (size_t i = 0; i < bench_case_count; i++) {
        const bench_case *spec = &bench_cases[i];
        if (spec->family != family || !is_chosen(options, spec))
            continue;
        if (!has_heading)
            report_heading(table, family_titles[family]);
        has_heading = true;
        timings times = measure_launch(all, i);
        double bytes = moved_bytes(spec, all->size);
        report_case(table, spec->name, &times, bytes);
        for (size_t k = 0; family == FAMILY_COPY && k < contest_size(all); k++)
            table->copy_bytes_per_second =
                fmax(table->copy_bytes_per_second, bytes / times.seconds[k]);
    }
    report_summary(all, "geometric mean", table->means);
}

/* Each of these returns the number of failures. */

static size_t run_kernels(contest *all, const bench_options *options) {
    report_table table = {.contest = all};
    if (all->is_gpu)
        run_family(all, &table, options, FAMILY_COPY);
    memset(table.totals, 0, sizeof table.totals);
    run_family(all, &table, options, FAMILY_NARROW);
    run_family(all, &table, options, FAMILY_WORDS);
    run_family(all, &table, options, FAMILY_ORDINARY);
    report_summary(all, "all three tables", table.totals);
    run_family(all, &table, options, FAMILY_STREAM);
    run_family(all, &table, options, FAMILY_TEXTURE);
    contest_end(all);
    return table.failure_count;
}

static size_t run_launches(const contest *all, const bench_options *options) {
    contest pair;
    report_table table = {.contest = &pair};
    for (size_t device = 0; device < all->device_count; device++) {
        if (lineup_against_bare_api(all, device, &pair)) {
            run_family(&pair, &table, options, FAMILY_LAUNCH);
            contest_end(&pair);
        }
    }
    return table.failure_count;
}

static size_t run_start_ups(contest *all, const bench_options *options) {
    report_table table = {.contest = all};
    report_heading(&table, "Start to first result");
    for (size_t i = 0; i < bench_case_count; i++) {
        const bench_case *spec = &bench_cases[i];
        bool is_wanted = options->pattern_count ? options_select(options, spec)
                                                : strcmp(spec->name, "saxpy") == 0;
        if (!is_wanted || spec->family == FAMILY_COPY)
            continue;
        timings cold, cached;
        char name[64];
        measure_start_up(all, i, &cold, &cached);
        snprintf(name, sizeof name, "%s, cold", spec->name);
        report_case(&table, name, &cold, 0);
        snprintf(name, sizeof name, "%s, cached", spec->name);
        report_case(&table, name, &cached, 0);
    }
    return table.failure_count;
}

int main(int argc, char **argv) {
    bench_options options = options_parse(argc, argv);
    setlinebuf(stdout);
    signal(SIGPIPE, SIG_IGN); /* a worker's death is reported as a failed row */

    contest all = {.size = options.size, .rounds = options.rounds};
    lineup_choose(&all, &options);
    if (all.size == SIZE_COUNT)
        all.size = all.is_gpu ? SIZE_HUGE : SIZE_LARGE;
    memcpy(all.runnel_local_size, options.local_size, sizeof options.local_size);
    all.pool = data_pool_create(all.size);
    printf("Size %s, medians of %zu rounds. Ratios above 1 mean that Runnel is faster.%s\n",
           size_names[all.size], all.rounds,
           all.peer_count ? "" : " With no peer, the first device's results are NOT checked.");

    size_t failure_count = 0;
    if (!options.is_start_up_only) {
        failure_count += run_kernels(&all, &options);
        failure_count += run_launches(&all, &options);
    }
    if (options.is_start_up_only || !options.pattern_count)
        failure_count += run_start_ups(&all, &options);
    if (failure_count)
        errx(EXIT_FAILURE, "%zu runs failed, and are not in the means", failure_count);
    return EXIT_SUCCESS;
}
