/* Reads printf's conversion specifications, for the checker and for the host's formatting. */
#ifndef RUNNEL_FRONT_PRINTF_FORMAT_H
#define RUNNEL_FRONT_PRINTF_FORMAT_H

#include <stdbool.h>
#include <stdint.h>

enum {
    PRINTF_MAX_STYLE_BYTES = 16 /* five flags, then two numbers of four digits with a dot between */
};

/* %[flags][width][.precision][vN][hh|h|hl|l]conversion */
typedef struct printf_spec {
    char style[PRINTF_MAX_STYLE_BYTES]; /* flags, width and precision */
    uint32_t count;                     /* components */
    uint32_t bytes;                     /* as the length modifier says, or 0 */
    char conversion;
} printf_spec;

/* Reads from just after the '%', and moves `*format` on. False if it is malformed. */
bool printf_read_spec(const char **format, printf_spec *spec);
bool printf_takes_float(const printf_spec *spec);

#endif
