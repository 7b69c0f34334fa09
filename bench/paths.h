/* Finds the files that the build puts beside the benchmark's programs. */
#ifndef RUNNEL_BENCH_PATHS_H
#define RUNNEL_BENCH_PATHS_H

/* A path relative to this program's folder. The caller frees it. */
__attribute__((format(printf, 1, 2))) char *path_beside_program(const char *format, ...);

#endif
