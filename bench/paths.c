#include "paths.h"

#include <err.h>
#include <libgen.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

char *path_beside_program(const char *format, ...) {
    char *program = realpath("/proc/self/exe", NULL), *name = NULL, *path = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&name, format, arguments);
    va_end(arguments);
    if (!program || length < 0 || asprintf(&path, "%s/%s", dirname(program), name) < 0)
        err(EXIT_FAILURE, "cannot find this program's folder");
    free(program);
    free(name);
    return path;
}
