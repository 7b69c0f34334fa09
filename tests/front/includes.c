/* Include files, in a folder of the test's own. */
#include "harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const struct {
    const char *name, *content; /* no content: a folder */
} tree[] = {
    {"sub", NULL},
    {"with space", NULL},
    {"main.cl", "#include \"sub/outer.h\"\n#define NAME <far.h>\n#include NAME\n"},
    {"once.h", "#pragma once\ntypedef int top;"},
    {"sub/outer.h", "#include \"inner.h\"\n#include \"../once.h\"\n#include \"../sub/../once.h\""},
    {"sub/inner.h", "\xef\xbb\xbftypedef int inner;\r\n"},
    {"inner.h", "#error the wrong one"},
    {"with space/far.h", "typedef int far;"},
    {"open.h", "#if 1\n"},
};

static char folder[] = "/tmp/runnel-front-XXXXXX";

static const char *path_of(const char *name) {
    return arena_printf(harness_scratch(), "%s/%s", folder, name);
}

static void write_file(const char *name, const char *content) {
    FILE *file = fopen(path_of(name), "w");
    assert_non_null(file);
    fputs(content, file);
    assert_int_equal(fclose(file), 0);
}

static int make_tree(void **state) {
    (void)state;
    assert_non_null(mkdtemp(folder));
    for (size_t i = 0; i < COUNT_OF(tree); i++) {
        if (tree[i].content)
            write_file(tree[i].name, tree[i].content);
        else
            assert_int_equal(mkdir(path_of(tree[i].name), 0700), 0);
    }
    return 0;
}

static int remove_tree(void **state) {
    for (size_t i = COUNT_OF(tree); i--;)
        assert_int_equal(remove(path_of(tree[i].name)), 0);
    assert_int_equal(remove(folder), 0);
    return harness_release(state);
}

static front_source main_source(void) {
    const char **folders = ARENA_NEW(harness_scratch(), const char *);
    folders[0] = path_of("with space");
    return (front_source){
        .file.name = path_of("main.cl"), .include_dirs = folders, .include_dir_count = 1};
}

static void searches_beside_the_includer_then_the_folders(void **state) {
    (void)state;
    front_source source = main_source();
    assert_string_equal(harness_preprocess(&source),
                        "typedef int inner ; typedef int top ; typedef int far ;");
    source.headers = &(source_file){.name = "far.h", .bytes = "given", .length = 5};
    source.header_count = 1;
    assert_string_equal(harness_preprocess(&source), "typedef int inner ; typedef int top ; given");
}

static void names_what_is_missing(void **state) {
    (void)state;
    front_source source = main_source();
    source.include_dir_count = 0;
    harness_refuse_sources(&source, 1, "main.cl:3:10: error: cannot find the include file 'far.h'");
    source.file.name = path_of("absent.cl");
    harness_refuse_sources(&source, 1, "absent.cl': no such file");
    harness_refuse(arena_printf(harness_scratch(), "#include \"%s\"\n#endif", path_of("open.h")),
                   "open.h:1:2: error: this condition has no #endif");
    assert_int_equal(mkfifo(path_of("pipe"), 0600), 0);
    harness_refuse(arena_printf(harness_scratch(), "#include \"%s\"", path_of("pipe")),
                   "is not a regular file");
    assert_int_equal(remove(path_of("pipe")), 0);
}

static uint64_t digest_of(const front_source *source) {
    uint64_t digest[2];
    front_digest(harness_build(source, 1), digest);
    return digest[0] ^ digest[1];
}

static void digest_follows_includes_and_options(void **state) {
    (void)state;
    front_source source = main_source();
    uint64_t first = digest_of(&source);
    assert_int_equal(digest_of(&source), first);
    source.fast_math = true;
    assert_int_not_equal(digest_of(&source), first);
    source = main_source();
    source.defines = (const char *[]){"UNUSED"};
    source.define_count = 1;
    assert_int_not_equal(digest_of(&source), first);
    source = main_source();
    write_file("with space/far.h", "typedef long far;");
    assert_int_not_equal(digest_of(&source), first);
    write_file("with space/far.h", "typedef int far;");
}

static void sealed_source_needs_only_its_listed_files(void **state) {
    (void)state;
    front_source source = main_source();
    uint64_t first = digest_of(&source);
    uint32_t count = 0;
    const source_file *files = front_included_files(harness_build(&source, 1), &count);
    source_file *kept = ARENA_ARRAY(harness_scratch(), source_file, count);
    for (uint32_t i = 0; i < count; i++)
        kept[i] = (source_file){.name = arena_printf(harness_scratch(), "%s", files[i].name),
                                .bytes = arena_printf(harness_scratch(), "%s", files[i].bytes),
                                .length = files[i].length};
    source.is_sealed = true;
    harness_refuse_sources(&source, 1, "cannot find the include file 'sub/outer.h'");
    source.headers = kept;
    source.header_count = count;
    assert_int_equal(digest_of(&source), first);
}

int test_includes(void) {
    static const struct CMUnitTest tests[] = {
        cmocka_unit_test(searches_beside_the_includer_then_the_folders),
        cmocka_unit_test(names_what_is_missing),
        cmocka_unit_test(digest_follows_includes_and_options),
        cmocka_unit_test(sealed_source_needs_only_its_listed_files),
    };
    return cmocka_run_group_tests_name(__func__, tests, make_tree, remove_tree);
}
