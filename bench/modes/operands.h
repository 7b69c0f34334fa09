/* A stream kernel's arguments, made up from its parameters' types. */
#ifndef RUNNEL_BENCH_MODES_OPERANDS_H
#define RUNNEL_BENCH_MODES_OPERANDS_H

#include <runnel/runnel.h>

enum {
    MAX_OPERANDS = 8
};

typedef struct operands {
    rn_kernel *kernel;
    size_t count;
    rn_arg args[MAX_OPERANDS];
} operands;

/* Streams are `side` elements square, and their contents are the same every time. */
operands operands_create(rn_device *device, rn_kernel *kernel, size_t side);
void operands_release(const operands *self);

/* Whether the outputs of the two hold the same bytes. */
bool operands_agree(const operands *a, const operands *b);

#endif
