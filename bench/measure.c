/* Measures one case on all contenders, taking turns, and checks that they agree. */
#include "measure.h"
#include "paths.h"
#include "stopwatch.h"

#include <err.h>
#include <ftw.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    CHOICE_COUNT = 7,
    TUNING_ROUNDS = 2,
    CPU_START_UP_ROUNDS = 5,
    GPU_START_UP_ROUNDS = 3,
};

/* By rank. Zero leaves the choice to the peer. */
static const size_t local_size_choices[2][CHOICE_COUNT][2] = {
    {{0}, {64}, {128}, {512}, {1024}, {4096}, {8192}},
    {{0}, {16, 16}, {64, 4}, {128, 1}, {256, 1}, {128, 8}, {256, 16}},
};

size_t contest_size(const contest *self) {
    return self->peer_count + self->device_count;
}

void contest_end(contest *self) {
    for (size_t i = 0; i < contest_size(self); i++)
        contender_end(&self->contenders[i]);
}

static bench_request first_request(const contest *self, size_t index, size_t case_index,
                                   bench_size size) {
    const size_t *local_size = bench_cases[case_index].local_size;
    if (!local_size[0] && index >= self->peer_count)
        local_size = self->runnel_local_size;
    return (bench_request){.kind = REQUEST_LOAD,
                           .size = size,
                           .case_index = case_index,
                           .local_size = {local_size[0], local_size[1]}};
}

/* Returns the seconds until the reply; NaN if the worker failed or is wrong, or infinity if it is
 * unable. The first contender that succeeds gives the reference. */
static double load_and_check(contest *self, contender *who, bench_request request,
                             bool *has_reference) {
    bench_plan plan = bench_plan_make(&bench_cases[request.case_index], request.size);
    request.area = *has_reference ? AREA_RESULT : AREA_REFERENCE;
    double start = now_seconds();
    double reply = contender_ask(who, &request);
    if (!isfinite(reply))
        return reply;
    double seconds = now_seconds() - start;
    bool is_right = *has_reference ? data_result_agrees(&self->pool, &plan, who->name)
                                   : data_reference_is_written(&self->pool, &plan);
    *has_reference |= is_right;
    return is_right ? seconds : NAN;
}

/* Leaves the fastest local size in `request`. False if the worker failed. */
static bool tune(contender *peer, unsigned rank, bench_request *request) {
    bench_request trial = *request;
    double best = INFINITY;
    for (size_t i = 0; i < TUNING_ROUNDS * (size_t)CHOICE_COUNT; i++) {
        memcpy(trial.local_size, local_size_choices[rank - 1][i % CHOICE_COUNT],
               sizeof trial.local_size);
        double seconds = contender_ask(peer, &trial);
        if (isnan(seconds))
            return false;
        if (seconds < best) {
            best = seconds;
            *request = trial;
        }
    }
    return true;
}

static double median_or_nan(double *samples, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (isnan(samples[i]))
            return NAN;
    return median(samples, count);
}

timings measure_launch(contest *self, size_t case_index) {
    bench_plan plan = bench_plan_make(&bench_cases[case_index], self->size);
    data_generate(&self->pool, &plan);
    bool may_tune = !plan.spec->local_size[0] && plan.spec->family != FAMILY_COPY;

    bench_request requests[MAX_CONTENDERS];
    bool has_reference = false;
    double latest[MAX_CONTENDERS] = {0}; /* a contender drops out once this is not finite */
    for (size_t i = 0; i < contest_size(self); i++) {
        contender *who = &self->contenders[i];
        requests[i] = first_request(self, i, case_index, self->size);
        latest[i] = load_and_check(self, who, requests[i], &has_reference);
        requests[i].kind = REQUEST_TIME;
        if (isfinite(latest[i]) && may_tune && i < self->peer_count &&
            !tune(who, plan.rank, &requests[i]))
            latest[i] = NAN;
    }

    double samples[MAX_CONTENDERS][MAX_ROUNDS];
    for (size_t round = 0; round < self->rounds; round++) {
        for (size_t i = 0; i < contest_size(self); i++) {
            if (isfinite(latest[i]))
                latest[i] = contender_ask(&self->contenders[i], &requests[i]);
            samples[i][round] = latest[i];
        }
    }

    timings result = {0};
    for (size_t i = 0; i < contest_size(self); i++) {
        result.seconds[i] = median_or_nan(samples[i], self->rounds);
        memcpy(result.local_size[i], requests[i].local_size, sizeof result.local_size[i]);
    }
    return result;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

/* Starts a worker twice on one new cache folder. */
static void start_twice(contest *self, size_t index, size_t case_index, bool *has_reference,
                        double *cold_seconds, double *cached_seconds) {
    char *folder = path_beside_program("cache-XXXXXX");
    if (!mkdtemp(folder))
        err(EXIT_FAILURE, "%s", folder);
    contender fresh = self->contenders[index];
    fresh.cache_dir = folder;
    bench_request request = first_request(self, index, case_index, SIZE_SMALL);
    *cold_seconds = load_and_check(self, &fresh, request, has_reference);
    contender_end(&fresh);
    *cached_seconds = load_and_check(self, &fresh, request, has_reference);
    contender_end(&fresh);
    if (nftw(folder, remove_entry, FOPEN_MAX, FTW_DEPTH | FTW_PHYS))
        warn("cannot remove %s", folder);
    free(folder);
}

void measure_start_up(contest *self, size_t case_index, timings *cold, timings *cached) {
    bench_plan plan = bench_plan_make(&bench_cases[case_index], SIZE_SMALL);
    data_generate(&self->pool, &plan);
    size_t rounds = self->is_gpu ? GPU_START_UP_ROUNDS : CPU_START_UP_ROUNDS;
    double cold_samples[MAX_CONTENDERS][CPU_START_UP_ROUNDS];
    double cached_samples[MAX_CONTENDERS][CPU_START_UP_ROUNDS];
    bool has_reference = false;
    for (size_t round = 0; round < rounds; round++)
        for (size_t i = 0; i < contest_size(self); i++)
            start_twice(self, i, case_index, &has_reference, &cold_samples[i][round],
                        &cached_samples[i][round]);
    *cold = *cached = (timings){0};
    for (size_t i = 0; i < contest_size(self); i++) {
        cold->seconds[i] = median_or_nan(cold_samples[i], rounds);
        cached->seconds[i] = median_or_nan(cached_samples[i], rounds);
    }
}
