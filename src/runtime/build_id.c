#include "runtime/build_id.h"

#include "backends/helpers.h"

#include <link.h>
#include <pthread.h>
#include <string.h>
#include <xxhash.h>

static pthread_once_t find_once = PTHREAD_ONCE_INIT;
static uint64_t own_hash;

static bool holds_this_code(const struct dl_phdr_info *object) {
    const uintptr_t offset = (uintptr_t)&own_hash - object->dlpi_addr;
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD && offset - segment->p_vaddr < segment->p_memsz)
            return true;
    }
    return false;
}

static void read_notes(const char *notes, size_t size_bytes, size_t align_bytes) {
    ElfW(Nhdr) note;
    for (size_t at = 0; at + sizeof note <= size_bytes;) {
        memcpy(&note, notes + at, sizeof note);
        const size_t value = round_up(at + sizeof note + note.n_namesz, align_bytes);
        if (note.n_type == NT_GNU_BUILD_ID && note.n_namesz == sizeof ELF_NOTE_GNU &&
            memcmp(notes + at + sizeof note, ELF_NOTE_GNU, sizeof ELF_NOTE_GNU) == 0)
            own_hash = XXH3_64bits(notes + value, note.n_descsz);
        at = round_up(value + note.n_descsz, align_bytes);
    }
}

static int visit_object(struct dl_phdr_info *object, size_t size_bytes, void *context) {
    (void)size_bytes, (void)context;
    if (!holds_this_code(object))
        return 0;
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as integers */
        const char *bytes = (const char *)(object->dlpi_addr + segment->p_vaddr);
        if (segment->p_type == PT_NOTE)
            read_notes(bytes, segment->p_memsz, greatest(segment->p_align, 4));
    }
    return 1;
}

static void find(void) {
    dl_iterate_phdr(visit_object, NULL);
}

uint64_t build_id_hash(void) {
    pthread_once(&find_once, find);
    return own_hash;
}
