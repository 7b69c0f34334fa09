/* runnel-bench-algo [--device NAME] [--count N]... [--ms MILLISECONDS] [CASE]...
 *
 * Times each algorithm, with its wait, beside the device's peers, and checks that all agree. */
#include "backends/helpers.h"
#include "cases.h"
#include "stopwatch.h"

#include <dlfcn.h>
#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MAX_COUNTS = 8,
    MAX_PEERS = 3,
    RANKED_PEERS = 2, /* vqsort, which is not stable, is only shown */
    MAX_SETS = 64,
    SET_ELEMENTS = 64000, /* small inputs take turns up to this, or a CPU learns their branches */
    ROUNDS = 3,
    MAX_SAMPLES = 64,
    REST_MICROSECONDS = 5000, /* lets the last contender's threads stop spinning */
};

#define SAMPLE_SECONDS 50e-6

typedef struct options {
    const char *device;
    size_t counts[MAX_COUNTS], size_count;
    double round_seconds;
    char **names;
    int name_count;
} options;

typedef struct bench {
    options options;
    rn_device *device;
    peer_finder *peers[MAX_PEERS];
    const char *peer_names[MAX_PEERS];
    size_t peer_count;
    arrays sets[MAX_SETS];
    peer_arrays for_peers[MAX_SETS];
    size_t set_count;
    bool has_differences;
} bench;

/* Runnel, if there is no peer. */
typedef struct contender {
    const bench_case *own;
    peer_case *peer;
    double seconds[ROUNDS];
} contender;

static void load_peers(bench *b) {
    static const char *const libraries[][3] = {{"cuda", "cub", "libpeer_cub.so"},
                                               {"cpu", "tbb", "libpeer_tbb.so"},
                                               {"cpu", "openmp", "libpeer_omp.so"},
                                               {"cpu", "vqsort", "libpeer_vqsort.so"}};
    for (size_t i = 0; i < sizeof libraries / sizeof *libraries; i++) {
        if (strcmp(libraries[i][0], rn_device_describe(b->device)->backend) != 0)
            continue;
        void *library = dlopen(libraries[i][2], RTLD_NOW);
        if (!library) {
            printf("no peer %s: %s\n", libraries[i][1], dlerror());
            continue;
        }
        b->peer_names[b->peer_count] = libraries[i][1];
        b->peers[b->peer_count++] = (peer_finder *)dlsym(library, "peer_find");
    }
}

static rn_status run_once(const bench *b, const contender *c, size_t set) {
    if (c->peer) {
        c->peer(&b->for_peers[set]);
        return RN_OK;
    }
    TRY(c->own->run(&b->sets[set]));
    return rn_queue_finish(rn_device_queue(b->device));
}

static rn_status run_checked(const bench *b, const contender *c, uint64_t *hash) {
    TRY(arrays_clear_outputs(&b->sets[0]));
    TRY(run_once(b, c, 0));
    return arrays_hash_outputs(&b->sets[0], hash);
}

/* The median of samples, each of enough calls to outlast the clock's own cost. */
static rn_status time_round(const bench *b, const contender *c, double *seconds) {
    if (rn_device_describe(b->device)->kind == RN_DEVICE_CPU)
        usleep(REST_MICROSECONDS);
    double samples[MAX_SAMPLES];
    size_t count = 0, calls = b->set_count;
    for (const double end = now_seconds() + b->options.round_seconds;
         !count || now_seconds() < end;) {
        const double start = now_seconds();
        for (size_t i = 0; i < calls; i++)
            TRY(run_once(b, c, i % b->set_count));
        const double taken = now_seconds() - start;
        if (taken < SAMPLE_SECONDS)
            calls *= 2;
        else
            samples[count++ % MAX_SAMPLES] = taken / (double)calls;
    }
    *seconds = median(samples, least(count, MAX_SAMPLES));
    return RN_OK;
}

/* `speedup` is over the best peer, or 0 without one. */
static rn_status run_case(bench *b, const bench_case *own, double *speedup) {
    contender all[1 + MAX_PEERS] = {{.own = own}};
    uint64_t hashes[1 + MAX_PEERS];
    TRY(run_checked(b, &all[0], &hashes[0]));
    bool differs = false;
    for (size_t i = 1; i <= b->peer_count; i++) {
        all[i].peer = b->peers[i - 1](own->name);
        if (all[i].peer)
            TRY(run_checked(b, &all[i], &hashes[i]));
        differs |= all[i].peer && hashes[i] != hashes[0];
    }
    for (size_t round = 0; round < ROUNDS; round++)
        for (size_t i = 0; i <= b->peer_count; i++)
            if (i == 0 || all[i].peer)
                TRY(time_round(b, &all[i], &all[i].seconds[round]));
    const double own_seconds = median(all[0].seconds, ROUNDS);
    printf("%-18s %11.2f", own->name, own_seconds * 1e6);
    *speedup = 0;
    for (size_t i = 1; i <= b->peer_count; i++) {
        const double seconds = all[i].peer ? median(all[i].seconds, ROUNDS) : NAN;
        printf(" %11.2f", seconds * 1e6);
        if (all[i].peer && i <= RANKED_PEERS && (*speedup == 0 || seconds / own_seconds < *speedup))
            *speedup = seconds / own_seconds;
    }
    if (*speedup > 0)
        printf(" %7.2fx", *speedup);
    puts(differs ? "  THE RESULTS DIFFER" : "");
    b->has_differences |= differs;
    return RN_OK;
}

static bool is_chosen(const options *given, const char *name) {
    for (int i = 0; i < given->name_count; i++)
        if (strcmp(given->names[i], name) == 0)
            return true;
    return given->name_count == 0;
}

static rn_status run_cases(bench *b, size_t count) {
    const bool is_cpu = rn_device_describe(b->device)->kind == RN_DEVICE_CPU;
    const size_t wanted = is_cpu ? least(divide_up(SET_ELEMENTS, count), MAX_SETS) : 1;
    while (b->set_count < wanted) {
        const size_t set = b->set_count++;
        TRY(arrays_create(b->device, count, (uint32_t)set, &b->sets[set]));
        if (b->peer_count)
            TRY(arrays_for_peers(&b->sets[set], &b->for_peers[set]));
    }
    printf("\n%zu elements, microseconds\n%-18s %11s", count, "", "runnel");
    for (size_t i = 0; i < b->peer_count; i++)
        printf(" %11s", b->peer_names[i]);
    puts("");
    double log_sum = 0, compared = 0;
    for (const bench_case *own = bench_cases; own->name; own++) {
        double speedup = 0;
        if (is_chosen(&b->options, own->name))
            TRY(run_case(b, own, &speedup));
        log_sum += speedup > 0 ? log(speedup) : 0;
        compared += speedup > 0;
    }
    if (compared > 1)
        printf("geomean over the best peer: %.2fx\n", exp(log_sum / compared));
    return RN_OK;
}

static bool parse_options(int argc, char **argv, options *given) {
    static const struct option known[] = {{"device", required_argument, NULL, 'd'},
                                          {"count", required_argument, NULL, 'c'},
                                          {"ms", required_argument, NULL, 'm'},
                                          {0}};
    for (int option = 0; (option = getopt_long(argc, argv, "", known, NULL)) != -1;) {
        char *end = NULL;
        const size_t number = optarg ? strtoull(optarg, &end, 10) : 0;
        if (option == 'd')
            given->device = optarg;
        else if (option == 'm' && end && !*end)
            given->round_seconds = (double)number * 1e-3;
        else if (option == 'c' && number && !*end && given->size_count < MAX_COUNTS)
            given->counts[given->size_count++] = number;
        else
            return false;
    }
    given->names = argv + optind;
    given->name_count = argc - optind;
    return true;
}

static rn_status run_all(bench *b) {
    options *given = &b->options;
    TRY(rn_device_open(given->device, &b->device));
    const rn_device_info *info = rn_device_describe(b->device);
    printf("%s: %s\n", info->name, info->model);
    load_peers(b);
    if (!given->size_count) {
        const size_t large = info->kind == RN_DEVICE_GPU ? 1 << 28 : 1 << 25;
        memcpy(given->counts, (size_t[]){1000, 100000, large}, 3 * sizeof(size_t));
        given->size_count = 3;
    }
    rn_status status = RN_OK;
    for (size_t i = 0; i < given->size_count && status == RN_OK; i++) {
        status = run_cases(b, given->counts[i]);
        while (b->set_count)
            arrays_release(&b->sets[--b->set_count]);
    }
    rn_device_release(b->device);
    return status;
}

int main(int argc, char **argv) {
    bench b = {.options.round_seconds = 10e-3};
    if (!parse_options(argc, argv, &b.options)) {
        fprintf(stderr, "usage: %s [--device NAME] [--count N]... [--ms N] [CASE]...\n", argv[0]);
        return 2;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    if (run_all(&b) == RN_OK)
        return b.has_differences;
    fprintf(stderr, "%s\n", rn_error_message());
    return 1;
}
