/* A thread does the printing, so that a stage which is one long call shows signs of life too. */
#include "progress.h"
#include "../stopwatch.h"

#include <err.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <unistd.h>

enum {
    PERIOD_SECONDS = 2,
    POLL_MICROSECONDS = 250000,
    UNKNOWN = -1,
};

static struct {
    pthread_mutex_t lock;
    bool has_thread;
    const char *action, *path; /* null between jobs */
    double started_seconds, due_seconds;
    atomic_int percent;
} progress = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void print_if_due(void) {
    double now = now_seconds();
    if (!progress.action || now < progress.due_seconds)
        return;
    progress.due_seconds += PERIOD_SECONDS;
    int percent = progress.percent;
    double elapsed = now - progress.started_seconds;
    if (percent == UNKNOWN)
        warnx("%s %s (%.0f s)", progress.action, progress.path, elapsed);
    else
        warnx("%s %s: %d%% (%.0f s)", progress.action, progress.path, percent, elapsed);
}

static void *keep_printing(void *unused) {
    for (;;) {
        usleep(POLL_MICROSECONDS);
        pthread_mutex_lock(&progress.lock);
        print_if_due();
        pthread_mutex_unlock(&progress.lock);
    }
    return unused;
}

void progress_begin(const char *action, const char *path) {
    pthread_mutex_lock(&progress.lock);
    pthread_t thread;
    if (!progress.has_thread && pthread_create(&thread, NULL, keep_printing, NULL) == 0)
        progress.has_thread = pthread_detach(thread) == 0;
    if (!progress.action) {
        progress.started_seconds = now_seconds();
        progress.due_seconds = progress.started_seconds + PERIOD_SECONDS;
    }
    progress.action = action;
    progress.path = path;
    progress.percent = UNKNOWN;
    pthread_mutex_unlock(&progress.lock);
}

void progress_end(void) {
    pthread_mutex_lock(&progress.lock);
    progress.action = NULL;
    pthread_mutex_unlock(&progress.lock);
}

void progress_advance(size_t done, size_t total) {
    atomic_store_explicit(&progress.percent, (int)(done * 100 / total), memory_order_relaxed);
}
