/* Loads a shared object from memory. What runs is then just what was checked, whatever happens to
 * the cache's files, and no folder has to allow execution. */
#include "backends/cpu/cpu.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    PATH_BYTES = 256
};

/* dlopen() takes a name that it has seen for the same library, and descriptors are reused. So the
 * path spells the file's inode number in binary, in steps that lead nowhere. It holds the process
 * id and not "self", which a debugger would take for itself. */
static bool name_uniquely(int file, char path[PATH_BYTES]) {
    struct stat about;
    char process[24] = "";
    if (fstat(file, &about) || readlink("/proc/self", process, sizeof process - 1) < 0)
        return false;
    char *end = path + snprintf(path, PATH_BYTES, "/proc/%s/fd/", process);
    for (ino_t bits = about.st_ino; bits; bits >>= 1)
        end = stpcpy(end, bits & 1 ? "./" : "/");
    snprintf(end, (size_t)(path + PATH_BYTES - end), "%d", file);
    return true;
}

static rn_status open_library(const backend_binary *binary, const char *entry, cpu_code *self) {
    char path[PATH_BYTES];
    const int file = memfd_create("runnel-kernel", MFD_CLOEXEC);
    const bool is_written = file >= 0 && file_write_all(file, binary->bytes, binary->size_bytes) &&
                            name_uniquely(file, path);
    const int error = errno;
    self->library = is_written ? dlopen(path, RTLD_NOW | RTLD_LOCAL) : NULL;
    if (file >= 0)
        close(file);
    void *symbol = self->library ? dlsym(self->library, entry) : NULL;
    if (!symbol)
        return ERROR_SET(RN_ERROR_DEVICE, "cannot load a compiled kernel: %s",
                         is_written ? dlerror() : strerror(error));
    memcpy(&self->entry, &symbol, sizeof symbol);
    return RN_OK;
}

rn_status cpu_load(backend_device *device, const backend_binary *binary, const char *entry,
                   backend_code **code) {
    cpu_code *self = calloc(1, sizeof *self);
    if (!self)
        return OUT_OF_HOST_MEMORY();
    self->base.max_group_items = COMPILER_MAX_GROUP_ITEMS;
    const rn_status status = open_library(binary, entry, self);
    if (status == RN_OK)
        *code = &self->base;
    else
        cpu_unload(device, &self->base);
    return status;
}

void cpu_unload(backend_device *device, backend_code *code) {
    (void)device;
    cpu_code *self = (cpu_code *)code;
    if (self->library)
        dlclose(self->library);
    free(self);
}
