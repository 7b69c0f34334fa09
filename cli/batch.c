#include "batch.h"
#include "fail.h"

#include <assert.h>
#include <err.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct tally {
    atomic_size_t taken, done;
} tally;

static tally *shared; /* between the processes */

size_t batch_count_done(void) {
    return ++shared->done;
}

static size_t processor_count(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (size_t)CPU_COUNT(&allowed) : 1;
}

/* Each worker's device would otherwise start a thread for every processor. */
static void share_processors(size_t each) {
    char text[sizeof "18446744073709551615"];
    snprintf(text, sizeof text, "%zu", each);
    setenv("RUNNEL_CPU_THREADS", text, 0);
}

static void start_worker(const batch_plan *plan, batch_task *task, size_t task_count) {
    pid_t parent = getpid(), child = fork();
    if (child < 0)
        fail_file("starting a worker");
    if (child)
        return;
    prctl(PR_SET_PDEATHSIG, SIGTERM); /* on which it removes its unfinished output */
    for (size_t index; getppid() == parent && (index = shared->taken++) < task_count;)
        task(plan, index);
    exit(EXIT_SUCCESS);
}

static void wait_for_worker(void) {
    int status = 0;
    if (wait(&status) < 0)
        fail_file("waiting for a worker");
    if (WIFSIGNALED(status))
        warnx("a worker ended: %s", strsignal(WTERMSIG(status)));
    else if (WEXITSTATUS(status) == EXIT_NO_DEVICE)
        exit(EXIT_NO_DEVICE);
}

size_t batch_run(const batch_plan *plan, batch_task *task, size_t task_count, size_t max_workers) {
    shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        fail("out of memory");
    signal(SIGCHLD, SIG_DFL); /* if it came ignored, wait() would give no status */
    size_t processors = processor_count(), running = 0;
    size_t limit = max_workers < processors ? max_workers : processors;
    assert(limit);
    share_processors(processors / limit);
    do {
        for (; running < limit && shared->taken < task_count; running++)
            start_worker(plan, task, task_count);
        wait_for_worker();
    } while (--running || shared->taken < task_count);
    return task_count - shared->done;
}
