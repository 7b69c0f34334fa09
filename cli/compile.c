/* `runnel compile`: turns a file's kernels, or a module's calls, into NAME.c and NAME.h. */
#include "commands.h"
#include "fail.h"
#include "files/output.h"

#include <ctype.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* The caller frees it. */
static char *read_text(const char *path) {
    FILE *file = fopen(path, "rb");
    char *text = NULL;
    size_t capacity = 0;
    if (!file)
        fail_file(path);
    const bool is_empty = getdelim(&text, &capacity, '\0', file) < 0;
    if (ferror(file))
        fail_file(path);
    if (fgetc(file) != EOF)
        fail("%s is not text: it holds a zero byte", path);
    fclose(file);
    if (!is_empty)
        return text;
    free(text);
    return allocate(1, 1);
}

/* The file's own name, made an identifier. The caller frees it. */
static char *prefix_of(const char *path, size_t stem_end) {
    const char *slash = strrchr(path, '/'), *stem = slash ? slash + 1 : path;
    char *prefix = allocate(stem_end + 2, 1), *end = prefix;
    if (isdigit((unsigned char)*stem))
        *end++ = '_';
    for (; stem < path + stem_end; stem++)
        *end++ = isalnum((unsigned char)*stem) ? *stem : '_';
    return prefix;
}

/* NAME.h may well be the kernels' own header. */
static void refuse_to_replace(const char *path) {
    static const char mark[] = "/* Made by `runnel compile`. */";
    char start[sizeof mark] = "";
    FILE *file = fopen(path, "rb");
    if (!file)
        return;
    const bool is_ours = !fgets(start, sizeof start, file) || strcmp(start, mark) == 0;
    fclose(file);
    if (!is_ours)
        fail("%s was not made by 'runnel compile', and would be lost; choose another name", path);
}

/* As make and ninja read it. */
static void write_rule_word(FILE *out, const char *path) {
    for (; *path; path++)
        fprintf(out, *path == '$' ? "$%c" : strchr(" #", *path) ? "\\%c" : "%c", *path);
}

static void write_dependencies(const options *given) {
    FILE *out = output_open(given->dependency_path);
    rn_program *program = options_load_program(given, NULL);
    size_t count = 0;
    const rn_header *included = rn_program_included_files(program, &count);
    write_rule_word(out, given->output_path);
    fputc(':', out);
    for (size_t i = 0; i <= count; i++) {
        fputc(' ', out);
        write_rule_word(out, i ? included[i - 1].name : given->operands[0]);
    }
    fputc('\n', out);
    rn_program_release(program);
}

static void compile_kernels(const options *given, const char *prefix, char **c_file,
                            char **header) {
    char *text = read_text(given->operands[0]);
    rn_source source = options_source(given);
    source.text = text;
    check(rn_source_compile(&source, prefix, c_file, header));
    free(text);
}

static bool is_module(const char *path) {
    const char *extension = strrchr(path, '.');
    return extension && strcasecmp(extension, ".so") == 0;
}

static void compile_calls(const options *given, const char *prefix, char **c_file, char **header) {
    const char *name = given->operands[0];
    if (given->defines.count || given->include_dirs.count || given->dependency_path)
        fail_usage("-D, -I and --depfile are for kernel files, and %s is a module", name);
    char *path = realpath(name, NULL); /* dlopen() would search for a bare name */
    if (!path)
        fail_file(name);
    void *module = dlopen(path, RTLD_NOW);
    free(path);
    void *symbol = module ? dlsym(module, "runnel_calls") : NULL;
    if (!symbol)
        fail("%s must be a shared object that defines runnel_calls(): %s", name, dlerror());
    rn_calls *calls = NULL;
    memcpy(&calls, &symbol, sizeof symbol);
    check(rn_calls_compile(calls, prefix, c_file, header));
}

void command_compile(const options *given) {
    const char *path = given->output_path;
    const size_t length = path ? strlen(path) : 0;
    if (length < 3 || strcmp(path + length - 2, ".c") != 0 || path[length - 3] == '/')
        fail_usage("'compile' needs -o NAME.c");
    char *prefix = prefix_of(path, length - 2);
    char *header_path = memcpy(allocate(length + 1, 1), path, length), *c_file = NULL,
         *header = NULL;
    header_path[length - 1] = 'h';
    refuse_to_replace(path);
    refuse_to_replace(header_path);
    (is_module(given->operands[0]) ? compile_calls : compile_kernels)(given, prefix, &c_file,
                                                                      &header);
    fputs(c_file, output_open(path));
    fputs(header, output_open(header_path));
    if (given->dependency_path)
        write_dependencies(given);
    output_commit();
    rn_text_free(c_file);
    rn_text_free(header);
    free(header_path);
    free(prefix);
}
