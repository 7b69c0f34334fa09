/* An entry is one file, named by its key, that is written under another name and then renamed. */
#include "runtime/cache.h"

#include "runtime/build_id.h"
#include "runtime/private_folder.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <xxhash.h>

enum {
    DEFAULT_LIMIT_MIB = 1024,
    KEY_DIGITS = 32,
    /* Entries are divided by their first digit, and each part is kept under its share of the
     * limit, so that a store looks at few files. */
    PART_COUNT = 16,
    TOUCH_AFTER_SECONDS = 3600,
    ABANDONED_AFTER_SECONDS = 3600,
};

#define ENTRY_SUFFIX ".kernel"

typedef struct entry_header {
    cache_key key;
    compiler_plan plan;
    uint64_t checksum; /* of the fields above and the binary, which follows */
} entry_header;

typedef struct entry_name {
    char text[80];
} entry_name;

typedef struct listed_entry {
    entry_name name;
    uint64_t size_bytes, used_ns;
} listed_entry;

rn_status cache_locate(cache_folder *folder) {
    uint64_t limit_mib = DEFAULT_LIMIT_MIB;
    TRY(setting_number("RUNNEL_CACHE_MIB", 0, UINT32_MAX, &limit_mib));
    folder->limit_bytes = limit_mib << 20;
    const char *own = setting_text("RUNNEL_CACHE_DIR");
    const char *shared = setting_text("XDG_CACHE_HOME");
    const char *home = setting_text("HOME");
    int length = 0;
    if (own)
        length = snprintf(folder->path, sizeof folder->path, "%s", own);
    else if (shared && *shared == '/')
        length = snprintf(folder->path, sizeof folder->path, "%s/runnel", shared);
    else if (home)
        length = snprintf(folder->path, sizeof folder->path, "%s/.cache/runnel", home);
    if (length <= 0 || length >= PATH_MAX || limit_mib == 0 || build_id_hash() == 0)
        folder->path[0] = '\0';
    return RN_OK;
}

cache_key cache_make_key(const void *facts, size_t size_bytes) {
    const XXH128_hash_t hash = XXH3_128bits_withSeed(facts, size_bytes, build_id_hash());
    return (cache_key){{hash.high64, hash.low64}};
}

static entry_name name_entry(cache_key key, const char *ending) {
    entry_name name;
    snprintf(name.text, sizeof name.text, "%016" PRIx64 "%016" PRIx64 ENTRY_SUFFIX "%s",
             key.words[0], key.words[1], ending);
    return name;
}

static uint64_t checksum(const entry_header *header, const backend_binary *binary) {
    return XXH3_64bits_withSeed(binary->bytes, binary->size_bytes,
                                XXH3_64bits(header, offsetof(entry_header, checksum)));
}

static bool read_entry(const cache_folder *folder, int file, cache_key key, compiler_plan *plan,
                       backend_binary *binary) {
    struct stat about;
    entry_header header;
    if (fstat(file, &about) || !S_ISREG(about.st_mode) || !private_is_own(&about) ||
        about.st_size <= (off_t)sizeof header || (uint64_t)about.st_size > folder->limit_bytes ||
        !file_read_all(file, 0, &header, sizeof header) ||
        memcmp(&header.key, &key, sizeof key) != 0)
        return false;
    backend_binary found = {.size_bytes = (size_t)about.st_size - sizeof header};
    found.bytes = malloc(found.size_bytes);
    if (!found.bytes || !file_read_all(file, sizeof header, found.bytes, found.size_bytes) ||
        checksum(&header, &found) != header.checksum) {
        free(found.bytes);
        return false;
    }
    if (time(NULL) - about.st_mtime > TOUCH_AFTER_SECONDS)
        futimens(file, NULL);
    *plan = header.plan;
    *binary = found;
    return true;
}

bool cache_load(const cache_folder *folder, cache_key key, compiler_plan *plan,
                backend_binary *binary) {
    const int directory = private_open_folder(folder->path, false);
    if (directory < 0)
        return false;
    const int file =
        openat(directory, name_entry(key, "").text, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    close(directory);
    if (file < 0)
        return false;
    const bool is_hit = read_entry(folder, file, key, plan, binary);
    close(file);
    return is_hit;
}

/* Whatever else the user keeps in the folder is left alone. */
static bool is_in_part(const char *name, char first_digit) {
    return name[0] == first_digit && strspn(name, "0123456789abcdef") == KEY_DIGITS &&
           strncmp(name + KEY_DIGITS, ENTRY_SUFFIX, strlen(ENTRY_SUFFIX)) == 0 &&
           strlen(name) < sizeof(entry_name);
}

/* Lists a part's entries, and removes what killed writers left. The caller frees the list. */
static size_t list_part(DIR *listing, char first_digit, listed_entry **entries) {
    size_t count = 0;
    struct stat about;
    for (const struct dirent *file; (file = readdir(listing));) {
        if (!is_in_part(file->d_name, first_digit) ||
            fstatat(dirfd(listing), file->d_name, &about, AT_SYMLINK_NOFOLLOW))
            continue;
        if (file->d_name[KEY_DIGITS + strlen(ENTRY_SUFFIX)]) {
            if (time(NULL) - about.st_mtime > ABANDONED_AFTER_SECONDS)
                unlinkat(dirfd(listing), file->d_name, 0);
            continue;
        }
        listed_entry *longer = reallocarray(*entries, count + 1, sizeof *longer);
        if (!longer)
            break;
        *entries = longer;
        memcpy(longer[count].name.text, file->d_name, strlen(file->d_name) + 1);
        longer[count].size_bytes = (uint64_t)about.st_size;
        longer[count++].used_ns =
            (uint64_t)about.st_mtim.tv_sec * 1000000000U + (uint64_t)about.st_mtim.tv_nsec;
    }
    return count;
}

static int newest_first(const void *left, const void *right) {
    const listed_entry *a = left, *b = right;
    return (a->used_ns < b->used_ns) - (a->used_ns > b->used_ns);
}

/* Removes the entries of one part that were used longest ago, until the rest fit. */
static void trim_part(DIR *listing, char first_digit, uint64_t room_bytes) {
    listed_entry *entries = NULL;
    const size_t count = list_part(listing, first_digit, &entries);
    if (count)
        qsort(entries, count, sizeof *entries, newest_first);
    uint64_t total_bytes = 0;
    for (size_t i = 0; i < count; i++) {
        total_bytes += entries[i].size_bytes;
        if (total_bytes > room_bytes)
            unlinkat(dirfd(listing), entries[i].name.text, 0);
    }
    free(entries);
}

static void write_entry(int directory, const entry_header *header, const backend_binary *binary) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    char ending[40];
    snprintf(ending, sizeof ending, ".%d.%ld", gettid(), now.tv_nsec);
    const entry_name draft = name_entry(header->key, ending);
    const int file = openat(directory, draft.text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file < 0)
        return;
    const bool is_written = file_write_all(file, header, sizeof *header) &&
                            file_write_all(file, binary->bytes, binary->size_bytes);
    if (close(file) || !is_written ||
        renameat(directory, draft.text, directory, name_entry(header->key, "").text))
        unlinkat(directory, draft.text, 0);
}

void cache_store(const cache_folder *folder, cache_key key, const compiler_plan *plan,
                 const backend_binary *binary) {
    entry_header header = {.key = key, .plan = *plan};
    header.checksum = checksum(&header, binary);
    const uint64_t room_bytes = folder->limit_bytes / PART_COUNT;
    const uint64_t size_bytes = sizeof header + binary->size_bytes;
    const int directory = size_bytes <= room_bytes ? private_open_folder(folder->path, true) : -1;
    if (directory < 0)
        return;
    DIR *listing = fdopendir(directory);
    if (!listing) {
        close(directory);
        return;
    }
    trim_part(listing, name_entry(key, "").text[0], room_bytes - size_bytes);
    write_entry(dirfd(listing), &header, binary);
    closedir(listing);
}
