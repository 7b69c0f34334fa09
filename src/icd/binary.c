/* The layout of a binary, in which a number is 8 bytes in the host's order, and a string is its
 * length, its bytes and a zero:
 *
 *     magic, checksum of all that follows, version, type, number of units
 *     for each unit: text, options, number of headers; for each header: name, text */
#include "binary.h"

#include <stdio.h>
#include <xxhash.h>

static const char magic[8] = {'R', 'U', 'N', 'N', 'E', 'L', 'C', 'L'};

enum {
    BINARY_VERSION = 1,
    CHECKED_FROM = sizeof magic + sizeof(uint64_t),
};

static uint64_t checksum(const char *bytes, size_t size_bytes) {
    return XXH3_64bits(bytes + CHECKED_FROM, size_bytes - CHECKED_FROM);
}

/* A failure shows in the stream's error flag. */
static void put_bytes(FILE *out, const void *bytes, size_t size_bytes) {
    (void)fwrite(bytes, 1, size_bytes, out);
}

static void put_number(FILE *out, uint64_t number) {
    put_bytes(out, &number, sizeof number);
}

static void put_string(FILE *out, const char *string, size_t known_bytes) {
    size_t length = known_bytes ? known_bytes : strlen(string);
    put_number(out, length);
    put_bytes(out, string, length);
    put_bytes(out, "", 1);
}

typedef struct binary_reader {
    const char *next;
    size_t left_bytes;
    bool is_bad;
} binary_reader;

static const char *take_bytes(binary_reader *in, uint64_t size_bytes) {
    in->is_bad |= size_bytes > in->left_bytes;
    if (in->is_bad)
        return NULL;
    in->next += size_bytes;
    in->left_bytes -= size_bytes;
    return in->next - size_bytes;
}

static uint64_t take_number(binary_reader *in) {
    uint64_t number = 0;
    const char *bytes = take_bytes(in, sizeof number);
    if (bytes)
        memcpy(&number, bytes, sizeof number);
    return number;
}

/* The number of things that follow, each of which has at least two strings. */
static size_t take_count(binary_reader *in) {
    uint64_t count = take_number(in);
    in->is_bad |= count > in->left_bytes / (2 * sizeof(uint64_t));
    return in->is_bad ? 0 : count;
}

static const char *take_string(binary_reader *in, size_t *length) {
    *length = take_number(in);
    const char *string = take_bytes(in, *length), *end = take_bytes(in, 1);
    in->is_bad |= !end || *end;
    return string;
}

static cl_int take_unit(binary_reader *in, binary_unit *unit) {
    size_t length;
    unit->text = take_string(in, &length);
    unit->options = take_string(in, &length);
    unit->header_count = take_count(in);
    unit->headers = calloc(unit->header_count + 1, sizeof *unit->headers);
    if (!unit->headers)
        return CL_OUT_OF_HOST_MEMORY;
    for (size_t i = 0; i < unit->header_count; i++) {
        unit->headers[i].name = take_string(in, &length);
        unit->headers[i].text = take_string(in, &unit->headers[i].text_bytes);
    }
    return CL_SUCCESS;
}

/* Fills in the binary from its bytes, which are past the checksum at least. */
static cl_int take_binary(program_binary *binary) {
    binary_reader in = {binary->bytes + CHECKED_FROM, binary->size_bytes - CHECKED_FROM, false};
    uint64_t version = take_number(&in), type = take_number(&in);
    size_t count = take_count(&in);
    if (version != BINARY_VERSION || count == 0 ||
        (type != CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT && type != CL_PROGRAM_BINARY_TYPE_LIBRARY &&
         type != CL_PROGRAM_BINARY_TYPE_EXECUTABLE))
        return CL_INVALID_BINARY;
    binary->type = (cl_program_binary_type)type;
    binary->units = calloc(count, sizeof *binary->units);
    if (!binary->units)
        return CL_OUT_OF_HOST_MEMORY;
    while (binary->unit_count < count)
        TRY(take_unit(&in, &binary->units[binary->unit_count++]));
    return in.is_bad || in.left_bytes ? CL_INVALID_BINARY : CL_SUCCESS;
}

static cl_int keep_if_valid(program_binary *binary, cl_int error) {
    if (error)
        binary_free(binary);
    return error;
}

cl_int binary_create(cl_program_binary_type type, const binary_unit *units, size_t unit_count,
                     program_binary *binary) {
    *binary = (program_binary){0};
    FILE *out = open_memstream(&binary->bytes, &binary->size_bytes);
    if (!out)
        return CL_OUT_OF_HOST_MEMORY;
    put_bytes(out, magic, sizeof magic);
    put_number(out, 0);
    put_number(out, BINARY_VERSION);
    put_number(out, type);
    put_number(out, unit_count);
    for (const binary_unit *unit = units; unit < units + unit_count; unit++) {
        put_string(out, unit->text, 0);
        put_string(out, unit->options, 0);
        put_number(out, unit->header_count);
        for (size_t i = 0; i < unit->header_count; i++) {
            put_string(out, unit->headers[i].name, 0);
            put_string(out, unit->headers[i].text, unit->headers[i].text_bytes);
        }
    }
    bool has_failed = ferror(out);
    if (fclose(out) != 0 || has_failed)
        return keep_if_valid(binary, CL_OUT_OF_HOST_MEMORY);
    uint64_t sum = checksum(binary->bytes, binary->size_bytes);
    memcpy(binary->bytes + sizeof magic, &sum, sizeof sum);
    return keep_if_valid(binary, take_binary(binary));
}

cl_int binary_load(const void *bytes, size_t size_bytes, program_binary *binary) {
    *binary = (program_binary){0};
    binary_reader in = {bytes, size_bytes, false};
    const char *start = take_bytes(&in, sizeof magic);
    uint64_t sum = take_number(&in);
    if (in.is_bad || memcmp(start, magic, sizeof magic) != 0 || sum != checksum(bytes, size_bytes))
        return CL_INVALID_BINARY;
    binary->bytes = malloc(size_bytes);
    if (!binary->bytes)
        return CL_OUT_OF_HOST_MEMORY;
    memcpy(binary->bytes, bytes, size_bytes);
    binary->size_bytes = size_bytes;
    return keep_if_valid(binary, take_binary(binary));
}

void binary_free(program_binary *binary) {
    for (size_t i = 0; i < binary->unit_count; i++)
        free(binary->units[i].headers);
    free(binary->units);
    free(binary->bytes);
    *binary = (program_binary){0};
}
