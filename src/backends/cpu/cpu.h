/* The CPU back end's own types, and the entries of its table. Every command runs before its call
 * returns, so a queue needs no state and an event is a time. */
#ifndef RUNNEL_BACKENDS_CPU_CPU_H
#define RUNNEL_BACKENDS_CPU_CPU_H

#include "backends/backend.h"
#include "backends/cpu/pool.h"

#include <limits.h>

enum {
    CPU_SPARE_BLOCKS = 4
};

/* The start of a released mapping that is kept for the next buffer of its size. */
typedef struct spare_block {
    size_t size_bytes;
} spare_block;

typedef struct cpu_device {
    backend_device base;
    pool *threads;
    _Atomic uint32_t large_buffer_count, spare_turn;
    spare_block *_Atomic spares[CPU_SPARE_BLOCKS];
    char model[49], vendor[13];
    char compiler_path[PATH_MAX]; /* just the name if it was not found */
} cpu_device;

typedef struct cpu_code {
    backend_code base;
    void *library;
    compiler_cpu_entry *entry;
    _Atomic float item_ns; /* one thread's time for a work-item in the latest shared launch, or 0 */
} cpu_code;

static inline cpu_device *cpu_device_of(backend_device *device) {
    return (cpu_device *)device;
}

/* processor.c: the instruction set, and the names and sizes in the device's description. */
rn_status cpu_identify(cpu_device *device);

/* memory.c */
rn_status cpu_allocate(backend_device *device, backend_queue *queue, size_t size_bytes,
                       backend_memory *memory);
rn_status cpu_wrap(backend_device *device, void *host, size_t size_bytes, backend_memory *memory);
void cpu_free_spares(cpu_device *device);
void cpu_free(backend_device *device, backend_memory *memory);
rn_status cpu_copy(backend_device *device, backend_queue *queue, const backend_place *to,
                   const backend_place *from, const size_t size[3]);
rn_status cpu_fill(backend_device *device, backend_queue *queue, const backend_place *to,
                   size_t size_bytes, const unsigned char *pattern, size_t pattern_bytes);

/* build.c */
void cpu_find_compiler(cpu_device *device);
rn_status cpu_build(backend_device *device, const compiler_output *source, backend_choices choices,
                    backend_binary *binary);

/* code.c */
rn_status cpu_load(backend_device *device, const backend_binary *binary, const char *entry,
                   backend_code **code);
void cpu_unload(backend_device *device, backend_code *code);

/* launch.c */
void cpu_adjust_variant(const backend_launch *launch, compiler_variant *variant);
rn_status cpu_launch(backend_device *device, backend_queue *queue, backend_code *code,
                     const backend_launch *launch);

#endif
