/* Finds the files that the build puts beside the benchmark's programs. */
#ifndef RUNNEL_BENCH_PATHS_H
#define RUNNEL_BENCH_PATHS_H

#include <stddef.h>
#include <stdint.h>

enum {
    SMALL_FILE_BYTES = 16384
};

typedef struct small_file {
    size_t length;
    union {
        char text[SMALL_FILE_BYTES]; /* terminated */
        uint32_t words[SMALL_FILE_BYTES / sizeof(uint32_t)];
    };
} small_file;

/* A path relative to this program's folder. The caller frees it. */
__attribute__((format(printf, 1, 2))) char *path_beside_program(const char *format, ...);

/* Reads STEM.EXTENSION from the kernels that lie beside the workers' folder. */
void read_kernel_file(small_file *into, const char *stem, const char *extension);

#endif
