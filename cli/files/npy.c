/* NumPy's .npy files, versions 1 to 3, in either byte order and either axis order. An array of
 * records is read as bytes, with one more axis. */
#include "../fail.h"
#include "formats.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    MAGIC_BYTES = 6,
    MAX_HEADER_BYTES = 65535,
    HEADER_ALIGN_BYTES = 64,
};

static const char magic[] = "\x93NUMPY";

static const char *const type_codes[] = {
    [RN_I8] = "i1",  [RN_U8] = "u1",  [RN_I16] = "i2", [RN_U16] = "u2",
    [RN_I32] = "i4", [RN_U32] = "u4", [RN_I64] = "i8", [RN_U64] = "u8",
    [RN_F16] = "f2", [RN_F32] = "f4", [RN_F64] = "f8",
};

typedef struct npy_header {
    const char *path;
    char text[MAX_HEADER_BYTES + 1]; /* a Python dictionary */
} npy_header;

static _Noreturn void fail_header(const npy_header *header) {
    fail("%s: the .npy header is damaged", header->path);
}

static void read_header(FILE *file, npy_header *header) {
    unsigned char start[MAGIC_BYTES + 2], length[4] = {0};
    if (fread(start, sizeof start, 1, file) != 1 || memcmp(start, magic, MAGIC_BYTES) != 0)
        fail("%s: not a .npy file", header->path);
    unsigned version = start[MAGIC_BYTES];
    if (version < 1 || version > 3)
        fail("%s: version %u of the .npy format is unknown", header->path, version);
    if (fread(length, version == 1 ? 2 : 4, 1, file) != 1)
        fail_header(header);
    if (length[2] || length[3])
        fail("%s: the .npy header is longer than %d bytes", header->path, MAX_HEADER_BYTES);
    size_t text_bytes = length[0] | (size_t)length[1] << 8;
    if (fread(header->text, text_bytes, 1, file) != 1)
        fail_header(header);
    header->text[text_bytes] = '\0';
    for (char *quote = header->text; (quote = strchr(quote, '"'));)
        *quote = '\'';
}

static const char *skip_spaces(const char *text) {
    return text + strspn(text, " \t\r\n");
}

/* A record's field may have a key's name, but no colon follows it. */
static const char *find_value(const npy_header *header, const char *quoted_key) {
    for (const char *at = header->text; (at = strstr(at, quoted_key)); at++) {
        const char *after = skip_spaces(at + strlen(quoted_key));
        if (*after == ':')
            return skip_spaces(after + 1);
    }
    fail_header(header);
}

static array_shape parse_shape(const npy_header *header) {
    const char *at = find_value(header, "'shape'");
    if (*at != '(')
        fail_header(header);
    array_shape shape = {0};
    for (at = skip_spaces(at + 1); *at != ')';) {
        char *end = NULL;
        if (!isdigit((unsigned char)*at))
            fail_header(header);
        shape = shape_append(shape, strtoull(at, &end, 10));
        at = skip_spaces(end + (*end == 'L')); /* Python 2 wrote 3L */
        at = skip_spaces(at + (*at == ','));
    }
    return shape;
}

/* `descr` is such as '<f4', with its quotes. */
static rn_scalar parse_scalar(const npy_header *header, const char *descr) {
    if (*descr != '\'')
        fail_header(header);
    const char *code = descr + 1 + (strspn(descr + 1, "<>|=") > 0);
    if (strncmp(code, "b1'", 3) == 0)
        return RN_U8;
    for (rn_scalar scalar = RN_I8; scalar <= RN_F64; scalar++)
        if (strncmp(code, type_codes[scalar], 2) == 0 && code[2] == '\'')
            return scalar;
    fail("%s: NumPy's type '%.*s' is no integer or floating type that kernels have", header->path,
         (int)strcspn(descr + 1, "'"), descr + 1);
}

/* The size of a record follows from the size of the file. */
static size_t record_bytes(FILE *file, const npy_header *header, size_t count) {
    if (strstr(header->text, "'>") || strstr(header->text, "'|O'"))
        fail("%s: records with big-endian fields or Python objects cannot be used", header->path);
    struct stat status;
    long position = ftell(file);
    if (position < 0 || fstat(fileno(file), &status) != 0)
        fail_file(header->path);
    return count ? (size_t)(status.st_size - position) / count : 1;
}

static void swap_byte_order(array *data) {
    size_t step = rn_scalar_bytes(data->scalar);
    for (unsigned char *scalar = data->bytes; scalar < data->bytes + data->size_bytes;
         scalar += step) {
        for (size_t low = 0, high = step - 1; low < high; low++, high--) {
            unsigned char kept = scalar[low];
            scalar[low] = scalar[high];
            scalar[high] = kept;
        }
    }
}

/* From Fortran's order, in which the first axis of `items` is the fastest. */
static void make_last_axis_fastest(array *data, const array_shape *items) {
    size_t count = shape_count(items), item_bytes = count ? data->size_bytes / count : 0;
    unsigned char *ordered = allocate(data->size_bytes, 1);
    for (size_t from = 0; from < count; from++) {
        size_t to = 0, rest = from;
        for (size_t axis = 0; axis < items->rank; axis++) {
            to = to * items->extent[axis] + rest % items->extent[axis];
            rest /= items->extent[axis];
        }
        memcpy(ordered + to * item_bytes, data->bytes + from * item_bytes, item_bytes);
    }
    free(data->bytes);
    data->bytes = ordered;
}

static array read_npy(file_job *job) {
    FILE *file = job->file;
    const char *path = job->path;
    npy_header header = {.path = path};
    read_header(file, &header);
    const char *descr = find_value(&header, "'descr'");
    const char *order = find_value(&header, "'fortran_order'");
    bool is_fortran = strncmp(order, "True", strlen("True")) == 0;
    if (!is_fortran && strncmp(order, "False", strlen("False")) != 0)
        fail_header(&header);

    array_shape items = parse_shape(&header);
    array data = {.scalar = RN_U8, .shape = items};
    if (*descr == '[' || strncmp(descr, "'|V", 3) == 0)
        data.shape = shape_append(items, record_bytes(file, &header, shape_count(&items)));
    else
        data.scalar = parse_scalar(&header, descr);
    array_allocate(&data);
    size_t read_bytes = fread(data.bytes, 1, data.size_bytes, file);
    if (read_bytes != data.size_bytes || getc(file) != EOF)
        fail("%s: the file has %s data than an array of %s needs", path,
             read_bytes < data.size_bytes ? "less" : "more", shape_format(&items).text);
    if (descr[1] == '>')
        swap_byte_order(&data);
    if (is_fortran)
        make_last_axis_fastest(&data, &items);
    return data;
}

static void write_npy(file_job *job, const array *data) {
    char extents[sizeof(shape_text) + MAX_AXES] = "", text[sizeof extents + HEADER_ALIGN_BYTES];
    size_t used = 0;
    for (size_t axis = 0; axis < data->shape.rank; axis++)
        used += (size_t)snprintf(extents + used, sizeof extents - used, "%s%zu", axis ? ", " : "",
                                 data->shape.extent[axis]);
    int length =
        snprintf(text, sizeof text, "{'descr': '%c%s', 'fortran_order': False, 'shape': (%s%s), }",
                 rn_scalar_bytes(data->scalar) == 1 ? '|' : '<', type_codes[data->scalar], extents,
                 data->shape.rank == 1 ? "," : "");
    const int prefix_bytes = MAGIC_BYTES + 4; /* the version and the length */
    int padded =
        ((prefix_bytes + length) / HEADER_ALIGN_BYTES + 1) * HEADER_ALIGN_BYTES - prefix_bytes;
    fprintf(job->file, "%s%c%c%c%c%-*s\n", magic, 1, 0, padded & 0xff, padded >> 8, padded - 1,
            text);
    file_write_bytes(job, data->bytes, data->size_bytes);
}

const file_format npy_format = {
    .name = ".npy",
    .extensions = {".npy"},
    .first_bytes = "\x93",
    .read = read_npy,
    .write = write_npy,
};
