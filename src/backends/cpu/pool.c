/* A caller claims idle workers one by one and posts its job to each. There are no locks, so that
 * fork() can never copy one while it is held. */
#include "backends/cpu/pool.h"

#include "backends/float_mode.h"

#include <limits.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
    LINE_BYTES = 64,
    SCRATCH_ALIGN_BYTES = 128,
    SPIN_NS = 200000, /* a few times the cost of sleeping and being woken */
    PAUSES_PER_CLOCK_READ = 64,
    YIELD_AFTER_NS = 20000,
};

typedef enum worker_state {
    WORKER_IDLE,
    WORKER_ASLEEP,
    WORKER_POSTED, /* its owner may still take the job back */
    WORKER_RUNNING,
    WORKER_AWAITED, /* running, and its owner is asleep */
    WORKER_ENDING,
} worker_state;

/* The chunks of one thread's share that nobody has taken: first << 32 | end. */
typedef struct share {
    alignas(LINE_BYTES) _Atomic uint64_t range;
} share;

typedef struct job {
    pool_work work;
    share shares[POOL_MAX_THREADS];
} job;

typedef struct worker {
    alignas(LINE_BYTES) _Atomic uint32_t state;
    _Atomic(job *) owner;
    uint32_t share_index;
    bool is_started; /* this and `thread` belong to the owner */
    pthread_t thread;
} worker;

struct pool {
    _Atomic uint64_t generation; /* the fork_count at which the workers are valid */
    uint32_t thread_count;
    cpu_set_t cpus;
    worker workers[]; /* index 0 stands for the caller and is unused */
};

typedef struct scratch_block {
    size_t size_bytes;
    alignas(SCRATCH_ALIGN_BYTES) unsigned char bytes[];
} scratch_block;

#define GENERATION_CHANGING UINT64_MAX

static pthread_once_t process_once = PTHREAD_ONCE_INIT;
static pthread_key_t scratch_key;
static bool is_process_ready;
static _Atomic uint64_t fork_count;

static void count_fork(void) {
    fork_count++;
}

static void prepare_process(void) {
    is_process_ready =
        !pthread_key_create(&scratch_key, free) && !pthread_atfork(NULL, NULL, count_fork);
}

uint64_t pool_now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

unsigned char *pool_scratch(size_t size_bytes) {
    scratch_block *old = pthread_getspecific(scratch_key);
    if (old && old->size_bytes >= size_bytes)
        return old->bytes;
    size_bytes = round_up(size_bytes + 1, 4096);
    scratch_block *larger = aligned_alloc(SCRATCH_ALIGN_BYTES, sizeof *larger + size_bytes);
    if (!larger || pthread_setspecific(scratch_key, larger)) {
        free(larger);
        return NULL;
    }
    free(old);
    larger->size_bytes = size_bytes;
    return larger->bytes;
}

static void pause_briefly(void) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

/* Returns once the state is neither `awake` nor `asleep`, the mark that asks for a wake-up. */
static void await_change(worker *self, worker_state awake, worker_state asleep) {
    uint64_t start_ns = 0;
    for (uint32_t pauses = 1; self->state == awake; pauses++) {
        pause_briefly();
        if (pauses % PAUSES_PER_CLOCK_READ)
            continue;
        const uint64_t now_ns = pool_now_ns();
        start_ns = start_ns ? start_ns : now_ns;
        if (now_ns - start_ns > SPIN_NS)
            atomic_compare_exchange_strong(&self->state, &(uint32_t){awake}, asleep);
        else if (now_ns - start_ns > YIELD_AFTER_NS)
            sched_yield(); /* the awaited thread may want this very CPU */
    }
    while (self->state == asleep)
        syscall(SYS_futex, &self->state, FUTEX_WAIT_PRIVATE, asleep, NULL, NULL, 0);
}

static void change_state(worker *self, worker_state state) {
    const uint32_t old = atomic_exchange(&self->state, state);
    if (old == WORKER_ASLEEP || old == WORKER_AWAITED)
        syscall(SYS_futex, &self->state, FUTEX_WAKE_PRIVATE, INT_MAX, NULL, NULL, 0);
}

static bool take_chunk(share *from, bool is_own, uint32_t *chunk) {
    uint64_t range = from->range;
    while (range >> 32 != (uint32_t)range) {
        const uint64_t rest = is_own ? range + (UINT64_C(1) << 32) : range - 1;
        if (atomic_compare_exchange_weak(&from->range, &range, rest)) {
            *chunk = is_own ? (uint32_t)(range >> 32) : (uint32_t)rest;
            return true;
        }
    }
    return false;
}

/* Runs one chunk; false if none is left. `step` counts the shares that were found empty. */
static bool run_next(job *shared, uint32_t own, uint32_t *step, unsigned char *scratch) {
    const pool_work *work = &shared->work;
    for (uint32_t chunk = 0; *step < work->thread_count; ++*step) {
        if (take_chunk(&shared->shares[(own + *step) % work->thread_count], *step == 0, &chunk)) {
            work->run(work->context, chunk, scratch);
            return true;
        }
    }
    return false;
}

static void *serve(void *argument) {
    worker *self = argument;
    float_mode_reset();
    while (self->state != WORKER_ENDING) {
        await_change(self, WORKER_IDLE, WORKER_ASLEEP);
        if (!atomic_compare_exchange_strong(&self->state, &(uint32_t){WORKER_POSTED},
                                            WORKER_RUNNING))
            continue;
        job *shared = self->owner;
        unsigned char *scratch = pool_scratch(shared->work.scratch_bytes);
        for (uint32_t step = 0; scratch && run_next(shared, self->share_index, &step, scratch);)
            continue;
        change_state(self, WORKER_IDLE);
    }
    return NULL;
}

/* The worker takes none of the application's signals, and not the starting thread's affinity. */
static bool start_worker(const pool *threads, worker *self) {
    sigset_t all, old;
    sigfillset(&all);
    sigdelset(&all, SIGSEGV);
    sigdelset(&all, SIGBUS);
    pthread_sigmask(SIG_SETMASK, &all, &old);
    const bool is_started = !pthread_create(&self->thread, NULL, serve, self);
    pthread_sigmask(SIG_SETMASK, &old, NULL);
    if (is_started)
        pthread_setaffinity_np(self->thread, sizeof threads->cpus, &threads->cpus);
    return is_started;
}

/* Posts the job to every worker that is free; true if none is left to ask again. */
static bool recruit(pool *threads, job *shared) {
    bool has_all = true;
    for (uint32_t i = 1; i < shared->work.thread_count; i++) {
        worker *helper = &threads->workers[i];
        job *owner = helper->owner;
        if (owner || !atomic_compare_exchange_strong(&helper->owner, &owner, shared)) {
            has_all &= owner == shared;
            continue;
        }
        change_state(helper, WORKER_POSTED);
        if (!helper->is_started)
            helper->is_started = start_worker(threads, helper);
    }
    return has_all;
}

static void dismiss(pool *threads, const job *shared) {
    for (uint32_t i = 1; i < shared->work.thread_count; i++) {
        worker *helper = &threads->workers[i];
        if (helper->owner != shared)
            continue;
        if (!atomic_compare_exchange_strong(&helper->state, &(uint32_t){WORKER_POSTED},
                                            WORKER_IDLE))
            await_change(helper, WORKER_RUNNING, WORKER_AWAITED);
        helper->owner = NULL;
    }
}

static void forget_workers(pool *threads) {
    memset(threads->workers, 0, threads->thread_count * sizeof(worker));
    for (uint32_t i = 0; i < threads->thread_count; i++)
        threads->workers[i].share_index = i;
    threads->generation = fork_count;
}

/* A child of fork() has none of its parent's threads. False while another caller sees to that. */
static bool has_valid_workers(pool *threads) {
    uint64_t generation = threads->generation;
    if (generation == fork_count)
        return true;
    if (generation == GENERATION_CHANGING ||
        !atomic_compare_exchange_strong(&threads->generation, &generation, GENERATION_CHANGING))
        return false;
    forget_workers(threads);
    return true;
}

pool_effort pool_run(pool *threads, const pool_work *work, unsigned char *scratch) {
    job shared;
    shared.work = *work;
    const uint64_t chunks = work->chunk_count;
    const uint64_t available = has_valid_workers(threads) ? threads->thread_count : 1;
    const uint64_t count = greatest(1, least(least(work->thread_count, available), chunks));
    shared.work.thread_count = (uint32_t)count;
    for (uint64_t i = 0; i < count; i++)
        atomic_init(&shared.shares[i].range, (chunks * i / count) << 32 | chunks * (i + 1) / count);

    pool_effort effort = {0};
    bool has_all = recruit(threads, &shared);
    const uint64_t start_ns = pool_now_ns();
    for (uint32_t step = 0; run_next(&shared, 0, &step, scratch); effort.chunk_count++)
        has_all = has_all || recruit(threads, &shared);
    effort.time_ns = pool_now_ns() - start_ns;
    dismiss(threads, &shared);
    return effort;
}

uint32_t pool_count_cpus(void) {
    cpu_set_t cpus;
    const long count =
        sched_getaffinity(0, sizeof cpus, &cpus) ? sysconf(_SC_NPROCESSORS_ONLN) : CPU_COUNT(&cpus);
    return count < 1 ? 1 : (uint32_t)least((uint64_t)count, POOL_MAX_THREADS);
}

pool *pool_create(uint32_t thread_count) {
    pthread_once(&process_once, prepare_process);
    const size_t size_bytes = sizeof(pool) + thread_count * sizeof(worker);
    pool *threads = is_process_ready ? aligned_alloc(alignof(pool), size_bytes) : NULL;
    if (!threads)
        return NULL;
    memset(threads, 0, sizeof *threads);
    threads->thread_count = thread_count;
    sched_getaffinity(0, sizeof threads->cpus, &threads->cpus);
    forget_workers(threads);
    return threads;
}

void pool_destroy(pool *threads) {
    const uint32_t count = has_valid_workers(threads) ? threads->thread_count : 0;
    for (uint32_t i = 1; i < count; i++)
        change_state(&threads->workers[i], WORKER_ENDING);
    for (uint32_t i = 1; i < count; i++)
        if (threads->workers[i].is_started)
            pthread_join(threads->workers[i].thread, NULL);
    free(threads);
}
