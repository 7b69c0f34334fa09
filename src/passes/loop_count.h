/* Recognises counted loops, for passes that regroup their trips. */
#ifndef RUNNEL_PASSES_LOOP_COUNT_H
#define RUNNEL_PASSES_LOOP_COUNT_H

#include "ir/ir.h"

/* `for (counter = ...; counter < end; counter += step)`. Only pure nodes precede its test. */
typedef struct loop_count {
    ir_node *counter, *end, *step;
    const ir_node *stop; /* the break at `end <= counter` */
    bool has_other_breaks;
} loop_count;

/* Its counter is null if the node is no such loop. */
loop_count loop_count_of(const ir_node *loop);

/* Whether it is an innermost loop in which no item waits for another, so that items may take
 * different ways through its trips. */
bool loop_is_solitary(const ir_node *loop);

#endif
