#include "report.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    NAME_COLUMNS = 23,
    DEVICE_COLUMNS = 13,
    TIME_COLUMNS = 11,
    LOCAL_COLUMNS = 8,
    RATIO_COLUMNS = 12,
};

static bool has_ratio(const contest *all, size_t ratio) {
    if (ratio == RATIO_FIRST)
        return all->device_count > 1;
    return ratio == RATIO_BEST ? all->peer_count > 1 : ratio < all->peer_count;
}

static void print_label(int columns, const char *before, const char *name, const char *after) {
    printf("%*s%s%s", columns - (int)(strlen(name) + strlen(after)), before, name, after);
}

void report_heading(const report_table *table, const char *title) {
    const contest *all = table->contest;
    printf("\n%-*s%*s", NAME_COLUMNS + DEVICE_COLUMNS, title, TIME_COLUMNS, "Runnel ms");
    for (size_t i = 0; i < all->peer_count; i++) {
        print_label(TIME_COLUMNS, "", all->contenders[i].name, " ms");
        printf("%*s", LOCAL_COLUMNS, "local");
    }
    for (size_t i = 0; i < RATIO_COUNT; i++) {
        const contender *other = &all->contenders[i == RATIO_FIRST ? all->peer_count : i];
        if (has_ratio(all, i))
            print_label(RATIO_COLUMNS, "vs ", i == RATIO_BEST ? "best" : other->name, "");
    }
    printf("%8s%s\n", "GB/s", table->copy_bytes_per_second > 0 ? "  of copy" : "");
}

static void print_time(double seconds) {
    if (isfinite(seconds))
        printf("%*.*f", TIME_COLUMNS, seconds < 1e-3 ? 4 : 2, seconds * 1e3);
    else
        printf("%*s", TIME_COLUMNS, isnan(seconds) ? "FAILED" : "unable");
}

static void print_local_size(const size_t size[2]) {
    char text[48] = "";
    if (size[1])
        snprintf(text, sizeof text, "%zux%zu", size[0], size[1]);
    else if (size[0])
        snprintf(text, sizeof text, "%zu", size[0]);
    printf("%*s", LOCAL_COLUMNS, text);
}

/* Returns whether all of them are known. */
static bool print_ratios(const contest *all, const double ratios[RATIO_COUNT]) {
    bool is_complete = true;
    for (size_t i = 0; i < RATIO_COUNT; i++) {
        if (!has_ratio(all, i))
            continue;
        is_complete &= isnormal(ratios[i]) != 0;
        if (isnormal(ratios[i]))
            printf("%*.*fx", RATIO_COLUMNS - 1, ratios[i] < 0.1 ? 4 : 2, ratios[i]);
        else
            printf("%*s", RATIO_COLUMNS, "-");
    }
    return is_complete;
}

static void add_row(report_means *means, const double ratios[RATIO_COUNT]) {
    means->row_count++;
    means->loss_count += ratios[RATIO_BEST] < 1;
    for (size_t i = 0; i < RATIO_COUNT; i++)
        means->log_ratio_sums[i] += log(ratios[i]);
}

static void report_row(report_table *table, size_t device, const timings *times,
                       double moved_bytes) {
    const contest *all = table->contest;
    double own = times->seconds[all->peer_count + device];
    double ratios[RATIO_COUNT] = {
        [RATIO_BEST] = NAN, [RATIO_FIRST] = times->seconds[all->peer_count] / own};
    print_time(own);
    for (size_t i = 0; i < all->peer_count; i++) {
        print_time(times->seconds[i]);
        print_local_size(times->local_size[i]);
        ratios[i] = times->seconds[i] / own;
        ratios[RATIO_BEST] = fmin(ratios[RATIO_BEST], ratios[i]);
    }
    if (print_ratios(all, ratios)) {
        add_row(&table->means[device], ratios);
        add_row(&table->totals[device], ratios);
    }
    if (moved_bytes > 0 && isfinite(own)) {
        printf("%8.0f", moved_bytes / own * 1e-9);
        if (table->copy_bytes_per_second > 0)
            printf("%8.0f%%", 100 * moved_bytes / own / table->copy_bytes_per_second);
    }
    putchar('\n');
}

static void start_row(const contest *all, const char *name, size_t device) {
    printf("%-*s%-*s", NAME_COLUMNS, name, DEVICE_COLUMNS,
           all->contenders[all->peer_count + device].name);
}

void report_case(report_table *table, const char *name, const timings *times, double moved_bytes) {
    const contest *all = table->contest;
    for (size_t device = 0; device < all->device_count; device++) {
        start_row(all, name, device);
        report_row(table, device, times, moved_bytes);
    }
    for (size_t i = 0; i < contest_size(all); i++)
        table->failure_count += isnan(times->seconds[i]) != 0;
}

void report_summary(const contest *all, const char *title, report_means sums[MAX_DEVICES]) {
    for (size_t device = 0; device < all->device_count; device++) {
        const report_means *means = &sums[device];
        if (means->row_count < 2 || contest_size(all) < 2)
            continue;
        double ratios[RATIO_COUNT];
        for (size_t i = 0; i < RATIO_COUNT; i++)
            ratios[i] = exp(means->log_ratio_sums[i] / (double)means->row_count);
        start_row(all, title, device);
        printf("%*s", TIME_COLUMNS + (int)all->peer_count * (TIME_COLUMNS + LOCAL_COLUMNS), "");
        print_ratios(all, ratios);
        if (all->peer_count)
            printf("  (a peer wins %zu of %zu)", means->loss_count, means->row_count);
        putchar('\n');
    }
    memset(sums, 0, MAX_DEVICES * sizeof *sums);
}
