#include "output.h"
#include "../fail.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct output {
    struct output *next;
    const char *path;
    FILE *file;
    char destination[PATH_MAX]; /* with links followed */
    char temporary[PATH_MAX];   /* empty for a pipe or a device, which is written directly */
} output;

static output *volatile pending;

static void remove_temporaries(void) {
    for (output *item = pending; item; item = item->next)
        unlink(item->temporary);
}

static void on_signal(int number) {
    remove_temporaries();
    raise(number);
}

static void clean_up_on_every_exit(void) {
    static const int endings[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM};
    const struct sigaction action = {.sa_handler = on_signal, .sa_flags = (int)SA_RESETHAND};
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++)
        if (signal(endings[i], SIG_IGN) != SIG_IGN)
            sigaction(endings[i], &action, NULL);
    signal(SIGXFSZ, SIG_IGN); /* the write fails instead */
    atexit(remove_temporaries);
}

static void join_path(const output *item, char joined[PATH_MAX], const char *folder,
                      const char *name) {
    if (snprintf(joined, PATH_MAX, "%s/%s", folder, name) >= PATH_MAX)
        fail("%s: %s", item->path, strerror(ENAMETOOLONG));
}

static void find_destination(output *item) {
    if (realpath(item->path, item->destination))
        return;
    char copy[PATH_MAX], folder[PATH_MAX];
    const char *slash = strrchr(item->path, '/');
    snprintf(copy, sizeof copy, "%s", item->path);
    if (errno != ENOENT || !realpath(dirname(copy), folder))
        fail_file(item->path);
    join_path(item, item->destination, folder, slash ? slash + 1 : item->path);
}

static FILE *open_temporary(output *item, mode_t mode) {
    find_destination(item);
    for (const output *other = item->next; other; other = other->next)
        if (strcmp(other->destination, item->destination) == 0)
            fail("%s: two outputs name this file", item->path);
    char copy[PATH_MAX];
    memcpy(copy, item->destination, sizeof copy);
    join_path(item, item->temporary, dirname(copy), ".runnel-XXXXXX");
    int descriptor = mkstemp(item->temporary);
    if (descriptor < 0)
        return NULL;
    fchmod(descriptor, mode); /* some file systems have no modes */
    return fdopen(descriptor, "wb");
}

FILE *output_open(const char *path) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, clean_up_on_every_exit);
    output *item = allocate(1, sizeof *item);
    item->next = pending;
    item->path = path;
    pending = item;

    struct stat status;
    if (stat(path, &status) != 0) {
        mode_t mask = umask(0);
        umask(mask);
        item->file = open_temporary(item, DEFFILEMODE & ~mask);
    } else if (!S_ISREG(status.st_mode)) {
        item->file = fopen(path, "wb");
    } else if (access(path, W_OK) == 0) {
        item->file = open_temporary(item, status.st_mode & ACCESSPERMS);
    }
    if (!item->file)
        fail_file(path);
    return item->file;
}

void output_commit(void) {
    for (output *item = pending; item; item = item->next)
        if (ferror(item->file) || fclose(item->file) != 0)
            fail_file(item->path);
    while (pending) {
        output *item = pending;
        if (item->temporary[0] && rename(item->temporary, item->destination) != 0)
            fail_file(item->path);
        pending = item->next;
        free(item);
    }
}
