#include "backends/helpers.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

file_identity file_identify(const char *path) {
    struct stat file;
    if (stat(path, &file))
        return (file_identity){0};
    return (file_identity){file.st_ino, (uint64_t)file.st_size, (uint64_t)file.st_mtim.tv_sec,
                           (uint64_t)file.st_mtim.tv_nsec};
}

/* Adds what one read() or write() moved; false if it failed for good. */
static bool advance(ssize_t moved, size_t *done) {
    if (moved > 0)
        *done += (size_t)moved;
    return moved > 0 || (moved < 0 && errno == EINTR);
}

bool file_read_all(int file, size_t offset_bytes, void *bytes, size_t size_bytes) {
    for (size_t done = 0; done < size_bytes;) {
        const off_t offset = (off_t)(offset_bytes + done);
        if (!advance(pread(file, (char *)bytes + done, size_bytes - done, offset), &done))
            return false;
    }
    return true;
}

bool file_write_all(int file, const void *bytes, size_t size_bytes) {
    for (size_t done = 0; done < size_bytes;)
        if (!advance(write(file, (const char *)bytes + done, size_bytes - done), &done))
            return false;
    return true;
}

const char *setting_text(const char *name) {
    const char *text = secure_getenv(name);
    return text && *text ? text : NULL;
}

bool number_parse(const char *text, uint64_t *value) {
    const size_t digits = strspn(text, "0123456789");
    if (digits == 0 || digits > 18 || text[digits])
        return false;
    *value = strtoull(text, NULL, 10);
    return true;
}

rn_status setting_number(const char *name, uint64_t lowest, uint64_t highest, uint64_t *value) {
    const char *text = setting_text(name);
    if (text && !(number_parse(text, value) && *value >= lowest && *value <= highest))
        return ERROR_SET(RN_ERROR_ARGUMENT,
                         "%s is \"%s\", but must be a number from %" PRIu64 " to %" PRIu64, name,
                         text, lowest, highest);
    return RN_OK;
}
