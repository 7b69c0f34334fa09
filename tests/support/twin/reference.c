/* Builds a twin file as plain C with the system's compiler, and loads it. */
#include "support/twin/reference.h"

#include "support/test.h"
#include "support/twin/files.h"

#include <dlfcn.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct path {
    char text[128];
} path;

static path path_in(const char *folder, const char *name) {
    path joined;
    snprintf(joined.text, sizeof joined.text, "%s/%s", folder, name);
    return joined;
}

static void write_file(const path *to, const source_file *file) {
    FILE *stream = fopen(to->text, "w");
    if (!stream || fwrite(file->bytes, 1, file->length, stream) != file->length || fclose(stream))
        test_fail("cannot write %s", to->text);
}

/* Unoptimised, and with signed overflow and pointer casts defined as they are in kernels. */
static bool compile(path *source, path *library, bool has_double) {
    char *doubles = has_double ? "-Dcl_khr_fp64" : "-Ucl_khr_fp64";
    char *arguments[] = {
        "cc",      "-std=gnu11",    "-O0",        "-pipe", "-w",        "-Wno-psabi",
        "-fwrapv", "-fsigned-char", "-shared",    "-fPIC", "-DPLAIN_C", "-ffp-contract=off",
        "-o",      library->text,   source->text, "-lm",   doubles,     NULL};
    pid_t compiler = 0;
    int status = 0;
    if (posix_spawnp(&compiler, arguments[0], NULL, NULL, arguments, environ))
        test_fail("cannot run %s", arguments[0]);
    return waitpid(compiler, &status, 0) == compiler && status == 0;
}

case_file *reference_load(const rn_device *device, const source_file *file) {
    char folder[] = P_tmpdir "/runnel-twin-XXXXXX";
    if (!mkdtemp(folder))
        test_fail("cannot make %s", folder);
    path source = path_in(folder, "twin.c"), library = path_in(folder, "twin.so");
    write_file(&source, file);
    for (const source_file *header = twin_headers; header->name; header++) {
        path to = path_in(folder, header->name);
        write_file(&to, header);
    }

    bool is_built =
        compile(&source, &library, rn_device_describe(device)->features & RN_FEATURE_DOUBLE);
    void *handle = is_built ? dlopen(library.text, RTLD_NOW) : NULL;
    if (is_built && !handle)
        print_message("%s\n", dlerror());

    for (const source_file *header = twin_headers; header->name; header++)
        unlink(path_in(folder, header->name).text);
    unlink(source.text);
    unlink(library.text);
    rmdir(folder);
    case_file *loaded = handle ? dlsym(handle, "twin_file") : NULL;
    uint32_t subgroup_items = rn_device_describe(device)->subgroup_items;
    assert_true(subgroup_items <= CASE_MAX_SUBGROUP_ITEMS);
    if (loaded)
        loaded->subgroup_items = subgroup_items ? subgroup_items : 1;
    return loaded;
}
