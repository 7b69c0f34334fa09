/* Writes a C file and its header: for a program its source and its bundle, and for calls their
 * shelf. */
#include "backends/float_mode.h"
#include "runtime/ahead.h"
#include "runtime/shelf.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
    BYTES_PER_LINE = 32
};

typedef struct writer {
    arena memory;
    const rn_source *source; /* null for calls */
    const char *name;
    rn_program *program;
    backend_binary bundle;
    text file, header;
} writer;

/* It ends in a zero that `size_bytes` does not count, as C has no empty arrays. */
static void add_array(text *out, const char *name, const void *bytes, size_t size_bytes) {
    text_printf(out, "static const unsigned char %s[] = {", name);
    for (size_t i = 0; i < size_bytes; i++)
        text_printf(out, i % BYTES_PER_LINE ? "%u," : "\n    %u,",
                    ((const unsigned char *)bytes)[i]);
    text_add(out, "0};\n\n");
}

static void add_header(writer *w, text *list, const rn_header *header) {
    const char *array = arena_printf(&w->memory, "rn_text_%zu", w->file.length);
    add_array(&w->file, array, header->text,
              header->text_bytes ? header->text_bytes : strlen(header->text));
    text_add(list, "    {");
    text_add_quoted(list, header->name);
    text_printf(list, ", (const char *)%s, sizeof %s - 1},\n", array, array);
}

static void add_source(writer *w) {
    const rn_source *source = w->source;
    size_t included_count = 0;
    const rn_header *included = rn_program_included_files(w->program, &included_count);
    text files = {.memory = &w->memory}, options = {.memory = &w->memory};
    add_header(
        w, &files,
        &(rn_header){source->name ? source->name : "source.cl", source->text, source->text_bytes});
    for (size_t i = 0; i < source->header_count + included_count; i++)
        add_header(w, &files,
                   i < source->header_count ? &source->headers[i]
                                            : &included[i - source->header_count]);
    for (size_t i = 0; i < source->define_count + source->include_dir_count; i++) {
        text_add_quoted(&options, i < source->define_count
                                      ? source->defines[i]
                                      : source->include_dirs[i - source->define_count]);
        text_add(&options, ", ");
    }
    text_printf(
        &w->file,
        "static const rn_header rn_files[] = {\n%s};\n\nstatic const char *const rn_options[] = "
        "{%sNULL};\n\n"
        "rn_status %s_load(rn_device *device, %s_program *loaded) {\n"
        "    const rn_source source = {\n"
        "        .name = rn_files[0].name, .text = rn_files[0].text, .text_bytes = "
        "rn_files[0].text_bytes,\n"
        "        .defines = rn_options, .define_count = %zu,\n"
        "        .include_dirs = rn_options + %zu, .include_dir_count = %zu,\n"
        "        .headers = rn_files + 1, .header_count = %zu, .is_sealed = true,\n"
        "        .fast_math = %d, .single_precision_constants = %d, .flush_subnormals = %d,\n"
        "        .language_version = %u};\n"
        "    return rn_program_load(device, &source, rn_code, sizeof rn_code - 1, "
        "&loaded->program);\n}\n\n",
        text_string(&files), text_string(&options), w->name, w->name, source->define_count,
        source->define_count, source->include_dir_count, source->header_count + included_count,
        source->fast_math, source->single_precision_constants, source->flush_subnormals,
        source->language_version);
}

static void declare_calls(writer *w, text *functions) {
    const char *declaration = arena_printf(
        &w->memory,
        "/* Lets the device make these calls without a C compiler. Does not block. */\n"
        "rn_status %s_load(rn_device *device);\n\n",
        w->name);
    front_host_header(w->name, declaration, &w->header);
    text_printf(functions,
                "rn_status %s_load(rn_device *device) {\n"
                "    return rn_device_load_calls(device, rn_code, sizeof rn_code - 1);\n}\n",
                w->name);
}

static void write_texts(writer *w) {
    text functions = {.memory = &w->memory};
    w->file.memory = w->header.memory = &w->memory;
    if (w->source)
        front_host_interface(compiler_front(w->program->unit), w->name, &w->header, &functions);
    else
        declare_calls(w, &functions);
    text_add(&w->file, text_string(&w->header));
    text_add(&w->file, "\n");
    add_array(&w->file, "rn_code", w->bundle.bytes, w->bundle.size_bytes);
    if (w->source)
        add_source(w);
    text_add(&w->file, text_string(&functions));
}

static rn_status write_trapped(writer *w) {
    jmp_buf trap;
    w->memory.trap = &trap;
    if (!setjmp(trap))
        write_texts(w);
    w->memory.trap = NULL;
    return w->memory.status;
}

static rn_status hand_over(writer *w, char **c_file, char **header) {
    TRY(write_trapped(w));
    *c_file = strdup(text_string(&w->file));
    *header = strdup(text_string(&w->header));
    if (*c_file && *header)
        return RN_OK;
    free(*c_file);
    free(*header);
    *c_file = *header = NULL;
    return OUT_OF_HOST_MEMORY();
}

static rn_status check_name(const char *name) {
    REQUIRE_GIVEN(name);
    size_t length = 0;
    while (isalnum((unsigned char)name[length]) || name[length] == '_')
        length++;
    REQUIRE(length && !name[length] && !isdigit((unsigned char)*name),
            "\"%.200s\" cannot start the names of C functions", name);
    return RN_OK;
}

static rn_status finish(writer *w, rn_status status, char **c_file, char **header) {
    status = status == RN_OK ? hand_over(w, c_file, header) : status;
    arena_free(&w->memory);
    free(w->bundle.bytes);
    rn_program_release(w->program);
    return status;
}

rn_status rn_source_compile(const rn_source *source, const char *name, char **c_file,
                            char **header) {
    REQUIRE_AND_CLEAR(c_file);
    REQUIRE_AND_CLEAR(header);
    REQUIRE_GIVEN(source);
    REQUIRE_GIVEN(source->text);
    TRY(check_name(name));
    rn_device *device = NULL;
    TRY(device_open_cpu(&device));
    writer w = {.source = source, .name = name};
    const float_mode mode = float_mode_reset();
    rn_status status = rn_program_create(device, source, 1, &w.program);
    status = status == RN_OK ? ahead_build(w.program, &w.bundle) : status;
    float_mode_restore(mode);
    rn_device_release(device);
    return finish(&w, status, c_file, header);
}

rn_status rn_calls_compile(rn_calls *calls, const char *name, char **c_file, char **header) {
    REQUIRE_AND_CLEAR(c_file);
    REQUIRE_AND_CLEAR(header);
    REQUIRE_GIVEN(calls);
    TRY(check_name(name));
    writer w = {.name = name};
    return finish(&w, shelf_record(calls, &w.bundle), c_file, header);
}
