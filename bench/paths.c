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

void read_kernel_file(small_file *into, const char *stem, const char *extension) {
    char *path = path_beside_program("../kernels/%s.%s", stem, extension);
    FILE *file = fopen(path, "rb");
    if (!file)
        err(EXIT_FAILURE, "%s", path);
    into->length = fread(into->text, 1, sizeof into->text, file);
    if (!feof(file))
        errx(EXIT_FAILURE, "%s: cannot read it, or it has %d bytes or more", path,
             SMALL_FILE_BYTES);
    into->text[into->length] = '\0';
    fclose(file);
    free(path);
}
