/* Finds the built-in library's functions. A file lists what it defines in `//@ WORD...` lines; a
 * function is sought in the files with the longest word that its name starts with. Only those are
 * parsed, with REAL_BITS set to the precision that the name asks for. */
#include "base/embedded.h"
#include "compiler/unit.h"

#include <string.h>

static size_t longest_word(const source_file *file, const char *name) {
    size_t longest = 0;
    if (strncmp(file->name, "builtins/", strlen("builtins/")) != 0)
        return 0;
    for (const char *at = strstr(file->bytes, "//@ "); at; at = strstr(at, "//@ "))
        for (at += strlen("//@"); *at == ' ';) {
            size_t length = strcspn(++at, " \n");
            if (length > longest && strncmp(at, name, length) == 0 &&
                (!name[length] || name[length] == '_'))
                longest = length;
            at += length;
        }
    return longest;
}

static front_unit *parse_once(compiler_unit *unit, const source_file *file, bool is_double) {
    for (uint32_t i = 0; i < unit->library.count; i++)
        if (unit->library.items[i].file == file && unit->library.items[i].is_double == is_double)
            return unit->library.items[i].front;
    const char *define = is_double ? "REAL_BITS=64" : "REAL_BITS=32";
    front_source source = {
        .file = *file, .defines = &define, .define_count = 1, .is_library = true};
    library_part part = {file, is_double, front_parse(&unit->memory, &source, 1)};
    VEC_PUSH(&unit->memory, &unit->library, part);
    return part.front;
}

ir_function *library_find(compiler_unit *unit, const char *name) {
    size_t longest = 1;
    for (const source_file *file = embedded_files; file->name; file++) {
        size_t length = longest_word(file, name);
        longest = length > longest ? length : longest;
    }
    for (const source_file *file = embedded_files; file->name; file++) {
        if (longest_word(file, name) != longest)
            continue;
        ir_function *found =
            front_lower_function(parse_once(unit, file, strstr(name, "_f64") != NULL), name);
        if (found)
            return found;
    }
    arena_fail(&unit->scratch, RN_ERROR_INTERNAL, "internal error: the built-in library lacks '%s'",
               name);
}
