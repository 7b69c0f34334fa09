/* A worker's main loop: answers the benchmark's requests with one engine.
 * Usage: WORKER NAME MODEL */
#include "../protocol.h"
#include "engine.h"
#include "stopwatch.h"

#include <err.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

enum {
    MAX_LAUNCHES = 1000,
    REQUEST_LIMIT_SECONDS = 120,
};

static const double WARM_UP_SECONDS = 0.004, SAMPLE_SECONDS = 0.008;
static const double LONG_LAUNCH_SECONDS = 0.05; /* needs no warming up */

typedef struct worker {
    unsigned char *pool;
    size_t area_bytes;
    bench_plan plan;
} worker;

static double load(worker *self, const bench_request *request) {
    if (self->plan.spec)
        engine_unload();
    self->plan = bench_plan_make(&bench_cases[request->case_index], request->size);
    engine_load(&self->plan, self->pool + AREA_INITIAL * self->area_bytes);
    double seconds = engine_launch(request->local_size, false);
    if (isinf(seconds))
        errx(EXIT_FAILURE, "%s cannot run with this local size", self->plan.kernel);
    unsigned char *area = self->pool + request->area * self->area_bytes;
    for (size_t i = 0; i < self->plan.arg_count; i++)
        if (self->plan.args[i].spec->role == ROLE_OUTPUT)
            engine_read(i, area + self->plan.args[i].offset_bytes);
    return seconds;
}

/* The median of a short burst of launches, once threads are awake and caches are filled. */
static double sample(const size_t local_size[2]) {
    double seconds[MAX_LAUNCHES];
    double end = now_seconds() + WARM_UP_SECONDS;
    do {
        seconds[0] = engine_launch(local_size, true);
        if (seconds[0] > LONG_LAUNCH_SECONDS)
            return seconds[0];
    } while (now_seconds() < end);

    size_t count = 0;
    end = now_seconds() + SAMPLE_SECONDS;
    do {
        seconds[count++] = engine_launch(local_size, true);
    } while (count < MAX_LAUNCHES && now_seconds() < end);
    return median(seconds, count);
}

int main(int argc, char **argv) {
    off_t pool_bytes = lseek(POOL_FD, 0, SEEK_END);
    if (argc != 3 || pool_bytes < 0)
        errx(EXIT_FAILURE, "runnel-bench starts this program");
    prctl(PR_SET_PDEATHSIG, SIGKILL); /* a stopped worker would not notice the closed pipe */
    worker self = {
        .pool = mmap(NULL, (size_t)pool_bytes, PROT_READ | PROT_WRITE, MAP_SHARED, POOL_FD, 0),
        .area_bytes = (size_t)pool_bytes / AREA_COUNT,
    };
    if (self.pool == MAP_FAILED)
        err(EXIT_FAILURE, "mmap");
    engine_open(argv[1], argv[2]);

    bench_request request;
    while (read(STDIN_FILENO, &request, sizeof request) == sizeof request) {
        alarm(REQUEST_LIMIT_SECONDS);
        double seconds =
            request.kind == REQUEST_LOAD ? load(&self, &request) : sample(request.local_size);
        alarm(0);
        if (write(REPLY_FD, &seconds, sizeof seconds) != sizeof seconds)
            err(EXIT_FAILURE, "write");
    }
    return EXIT_SUCCESS;
}
