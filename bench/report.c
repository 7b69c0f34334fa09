/* Prints a table of timings, row by row as they are measured, and the summary under it. */
#include "report.h"

#include <math.h>
#include <stdio.h>

void report_heading(const report_table *table, const char *title) {
    const contest *all = table->contest;
    printf("\n%-24s%10s", title, "Runnel ms");
    for (size_t i = 0; i < all->peer_count; i++)
        printf("%10s ms %-7s", all->contenders[i].name, "local");
    for (size_t i = 0; all->peer_count > 1 && i < all->peer_count; i++)
        printf("  vs %-5s", all->contenders[i].name);
    printf("  vs %-5s%9s%9s\n", all->peer_count == 1 ? all->contenders[0].name : "best", "GB/s",
           table->copy_bytes_per_second > 0 ? "of copy" : "");
}

static void print_time(int width, double seconds) {
    if (isnan(seconds))
        printf("%*s", width, "FAILED");
    else
        printf("%*.*f", width, seconds < 1e-3 ? 4 : 2, seconds * 1e3);
}

static void print_local_size(const size_t size[2]) {
    char text[48] = "";
    if (size[1])
        snprintf(text, sizeof text, "%zux%zu", size[0], size[1]);
    else if (size[0])
        snprintf(text, sizeof text, "%zu", size[0]);
    printf(" %-7s", text);
}

/* One for each peer and then the best peer's, which alone is shown if it is the only one. */
static void print_ratios(const double *ratios, size_t peer_count) {
    for (size_t i = peer_count > 1 ? 0 : peer_count; i <= peer_count; i++) {
        if (isnan(ratios[i]))
            printf("%10s", "-");
        else
            printf("%9.2fx", ratios[i]);
    }
}

void report_row(report_table *table, const char *name, const timings *times, double moved_bytes) {
    size_t peer_count = table->contest->peer_count;
    double own = times->seconds[peer_count], ratios[MAX_CONTENDERS], least = NAN;
    bool has_failed = isnan(own);
    printf("%-24s", name);
    print_time(10, own);
    for (size_t i = 0; i < peer_count; i++) {
        print_time(13, times->seconds[i]);
        print_local_size(times->local_size[i]);
        ratios[i] = times->seconds[i] / own;
        least = fmin(least, ratios[i]);
        has_failed |= isnan(times->seconds[i]);
    }
    ratios[peer_count] = least;
    print_ratios(ratios, peer_count);
    if (moved_bytes > 0 && !isnan(own)) {
        printf("%9.0f", moved_bytes / own * 1e-9);
        if (table->copy_bytes_per_second > 0)
            printf("%8.0f%%", 100 * moved_bytes / own / table->copy_bytes_per_second);
    }
    putchar('\n');

    table->failure_count += has_failed;
    if (has_failed)
        return;
    table->row_count++;
    table->loss_count += least < 1;
    for (size_t i = 0; i <= peer_count; i++)
        table->log_ratio_sums[i] += log(ratios[i]);
}

void report_summary(report_table *table) {
    size_t peer_count = table->contest->peer_count;
    if (table->row_count > 1 && peer_count) {
        double ratios[MAX_CONTENDERS];
        for (size_t i = 0; i <= peer_count; i++)
            ratios[i] = exp(table->log_ratio_sums[i] / (double)table->row_count);
        printf("%-*s", (int)(34 + 21 * peer_count), "geometric mean");
        print_ratios(ratios, peer_count);
        printf("  (slower in %zu of %zu)\n", table->loss_count, table->row_count);
    }
    *table = (report_table){.contest = table->contest,
                            .copy_bytes_per_second = table->copy_bytes_per_second,
                            .failure_count = table->failure_count};
}
