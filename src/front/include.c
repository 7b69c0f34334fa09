/* Finds, reads and opens the main file and its includes. */
#include "front/preprocess.h"

#include "base/embedded.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <xxhash.h>

enum {
    MAX_SOURCE_BYTES = MAX_SOURCE_MIB << 20
};

void include_digest(preprocessor *pp, const void *bytes, size_t length) {
    XXH128_hash_t part = XXH3_128bits(bytes, length);
    uint64_t chain[] = {pp->inputs->digest[0], pp->inputs->digest[1], part.low64, part.high64};
    XXH128_hash_t whole = XXH3_128bits(chain, sizeof chain);
    pp->inputs->digest[0] = whole.low64;
    pp->inputs->digest[1] = whole.high64;
}

open_file *include_current(const preprocessor *pp) {
    return pp->files.items[pp->files.count - 1];
}

/* Counts on from the last answer, so that many uses of __LINE__ take linear time. */
uint32_t include_line(preprocessor *pp, source_place place) {
    open_file *file = include_current(pp);
    if (place.file->bytes != file->in.file->bytes) {
        macro_charge(pp, &file->ahead, place.offset / 64);
        return source_line(place);
    }
    bool is_ahead = place.offset >= file->counted_offset;
    uint32_t from = is_ahead ? file->counted_offset : place.offset;
    uint32_t to = is_ahead ? place.offset : file->counted_offset;
    if (!is_ahead)
        macro_charge(pp, &file->ahead, (to - from) / 64);
    source_file rest = {.bytes = place.file->bytes + from, .length = place.file->length - from};
    uint32_t between = source_line((source_place){&rest, to - from}) - 1;
    file->counted_lines = is_ahead ? file->counted_lines + between : file->counted_lines - between;
    file->counted_offset = place.offset;
    return file->counted_lines + 1 + (uint32_t)place.file->line_shift;
}

static void count_bytes(preprocessor *pp, source_place at, const char *path, size_t length) {
    pp->source_bytes += length;
    if (pp->source_bytes > MAX_SOURCE_BYTES)
        source_fail(pp->memory, at, RN_ERROR_SOURCE,
                    "with '%s' the source is larger than the limit of %d MiB", path,
                    MAX_SOURCE_MIB);
}

/* Makes room for a file's bytes and their terminator. */
static char *reserve(preprocessor *pp, source_place at, const char *path, size_t length) {
    count_bytes(pp, at, path, length);
    return ARENA_ARRAY(pp->memory, char, length + 1);
}

static source_file copy_file(preprocessor *pp, source_place at, const source_file *original) {
    source_file copy = *original;
    const char *name = original->name ? original->name : "<source>";
    char *bytes = reserve(pp, at, name, original->length);
    if (original->bytes)
        memcpy(bytes, original->bytes, original->length);
    copy.bytes = bytes;
    copy.name = arena_string(pp->memory, name, strlen(name));
    return copy;
}

/* Gives no bytes if there is no such file. Nothing may fail while the file is open. */
static source_file read_file(preprocessor *pp, source_place at, const char *path) {
    source_file file = {.name = path};
    struct stat facts;
    if (stat(path, &facts) != 0 || S_ISDIR(facts.st_mode))
        return file;
    if (!S_ISREG(facts.st_mode))
        source_fail(pp->memory, at, RN_ERROR_FILE, "'%s' is not a regular file", path);
    char *bytes = reserve(pp, at, path, (size_t)facts.st_size);
    FILE *stream = fopen(path, "rbe");
    size_t length = stream ? fread(bytes, 1, (size_t)facts.st_size, stream) : 0;
    bool failed = !stream || ferror(stream);
    int cause = errno;
    if (stream)
        fclose(stream);
    if (failed)
        source_fail(pp->memory, at, RN_ERROR_FILE, "cannot read '%s': %s", path, strerror(cause));
    file.bytes = bytes;
    file.length = (uint32_t)length;
    return file;
}

static void push_file(preprocessor *pp, source_file found) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    if (strncmp(found.bytes, byte_order_mark, strlen(byte_order_mark)) == 0) {
        found.bytes += strlen(byte_order_mark);
        found.length -= (uint32_t)strlen(byte_order_mark);
    }
    uint64_t content_hash = XXH3_64bits(found.bytes, found.length);
    for (uint32_t i = 0; i < pp->once_hashes.count; i++)
        if (pp->once_hashes.items[i] == content_hash)
            return;
    include_digest(pp, found.name, strlen(found.name));
    include_digest(pp, found.bytes, found.length);
    include_digest(pp, &found.line_shift, sizeof found.line_shift);

    source_file *kept = ARENA_NEW(pp->memory, source_file);
    *kept = found;
    open_file *file = ARENA_NEW(pp->memory, open_file);
    file->in = lexer_open(pp->memory, pp->symbols, kept);
    file->ahead = lexer_next(&file->in);
    file->path = found.name;
    file->content_hash = content_hash;
    file->outer_conditions = pp->conditions.count;
    VEC_PUSH(pp->memory, &pp->files, file);
}

void include_embedded(preprocessor *pp, const char *name) {
    push_file(pp, *embedded_find(name));
}

void include_main_file(preprocessor *pp) {
    const source_file *given = &pp->source->file;
    source_place nowhere = {0};
    if (given->bytes || !given->name) {
        push_file(pp, copy_file(pp, nowhere, given));
        return;
    }
    source_file found = read_file(pp, nowhere, arena_printf(pp->memory, "%s", given->name));
    if (!found.bytes)
        arena_fail(pp->memory, RN_ERROR_FILE, "cannot read '%s': no such file", given->name);
    push_file(pp, found);
}

/* A file is read once, so that every source sees the same bytes. */
static source_file read_include(preprocessor *pp, const token *at, const char *path) {
    preprocess_inputs *inputs = pp->inputs;
    uint32_t index = 0;
    if (names_find(&inputs->paths, path, strlen(path), &index)) {
        count_bytes(pp, at->place, path, inputs->files.items[index].length);
        return inputs->files.items[index];
    }
    source_file found = read_file(pp, at->place, path);
    if (found.bytes) {
        names_intern(pp->memory, &inputs->paths, path, strlen(path));
        VEC_PUSH(pp->memory, &inputs->files, found);
    }
    return found;
}

static source_file find_at(preprocessor *pp, const token *at, const char *path) {
    for (uint32_t i = 0; i < pp->source->header_count; i++)
        if (strcmp(pp->source->headers[i].name, path) == 0)
            return copy_file(pp, at->place, &pp->source->headers[i]);
    if (!pp->source->is_library)
        return pp->source->is_sealed ? (source_file){0} : read_include(pp, at, path);
    const source_file *embedded = embedded_find(path);
    return embedded ? *embedded : (source_file){0};
}

static bool is_given_header(const front_source *source, const char *name) {
    for (uint32_t i = 0; i < source->header_count; i++)
        if (strcmp(source->headers[i].name, name) == 0)
            return true;
    return false;
}

/* The toolkit's and the system's own headers would undo CUDA's prelude. */
static bool holds_host_headers(preprocessor *pp, const char *folder) {
    struct stat facts;
    return !pp->source->is_sealed &&
           (stat(arena_printf(pp->memory, "%s/cuda_runtime_api.h", folder), &facts) == 0 ||
            stat(arena_printf(pp->memory, "%s/stdio.h", folder), &facts) == 0);
}

static source_file find(preprocessor *pp, const token *at, const char *name, bool is_quoted) {
    const front_source *source = pp->source;
    if (name[0] == '/' || is_given_header(source, name))
        return find_at(pp, at, name);
    source_file found = {0};
    if (is_quoted) {
        const char *includer = include_current(pp)->path;
        const char *slash = strrchr(includer, '/');
        int folder_length = slash ? (int)(slash + 1 - includer) : 0;
        const char *path = arena_printf(pp->memory, "%.*s%s", folder_length, includer, name);
        /* A bare name would pass for a given header once the source is sealed. */
        found = find_at(pp, at, slash ? path : arena_printf(pp->memory, "./%s", name));
    }
    for (uint32_t i = 0; i < source->include_dir_count && !found.bytes; i++)
        if (!symbols_allow_host_code(pp->symbols) ||
            !holds_host_headers(pp, source->include_dirs[i]))
            found =
                find_at(pp, at, arena_printf(pp->memory, "%s/%s", source->include_dirs[i], name));
    return found;
}

void include_file(preprocessor *pp, const token *at, const char *name, bool is_quoted) {
    if (pp->files.count > MAX_INCLUDE_DEPTH)
        FAIL_AT(pp->memory, at, "includes nest deeper than the limit of %d", MAX_INCLUDE_DEPTH);
    if (++pp->include_count > MAX_INCLUDES)
        FAIL_AT(pp->memory, at, "there are more than the limit of %d includes", MAX_INCLUDES);
    source_file found = find(pp, at, name, is_quoted);
    /* CUDA's own headers are built in, and the system's serve host code, which is skipped. */
    if (!found.bytes && symbols_allow_host_code(pp->symbols)) {
        if (is_quoted && !pp->symbols->missing_include && !strstr(name, "cuda"))
            pp->symbols->missing_include = name;
        return;
    }
    if (!found.bytes)
        FAIL_AT(pp->memory, at, "cannot find the include file '%s'", name);
    push_file(pp, found);
}
