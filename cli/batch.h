/* Runs a task for each of many files, in worker processes. A task fails by exiting, as everything
 * in the command does; that ends one worker, and the other files are still done. */
#ifndef RUNNEL_CLI_BATCH_H
#define RUNNEL_CLI_BATCH_H

#include <stddef.h>

typedef struct batch_plan batch_plan; /* the caller's */
typedef void batch_task(const batch_plan *plan, size_t index);

/* Gives the number of tasks that failed. Exits if a device is absent. No device may be open yet. */
size_t batch_run(const batch_plan *plan, batch_task *task, size_t task_count, size_t max_workers);

/* In a task: counts it as done, and gives how many now are. */
size_t batch_count_done(void);

#endif
