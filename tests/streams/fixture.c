#include "streams/fixture.h"

#include "support/files.h"

#include <string.h>

enum {
    MAX_FILES = 8
};

rn_device *fixture_device;

static rn_program *programs[MAX_FILES];

rn_program *fixture_program(const char *file) {
    size_t i = 0;
    while (strcmp(test_files[i].name, file) != 0)
        i++;
    const rn_source source = {.name = file, .text = test_files[i].bytes};
    if (!programs[i])
        ASSERT_OK(rn_program_create(fixture_device, &source, 1, &programs[i]));
    return programs[i];
}

rn_kernel *fixture_kernel(const char *name) {
    rn_kernel *kernel = NULL;
    for (const source_file *file = test_files; file->name; file++)
        if (rn_program_find_kernel(fixture_program(file->name), name, &kernel) == RN_OK)
            return kernel;
    test_fail("there is no kernel %s", name);
}

void fixture_release(void) {
    for (size_t i = 0; i < MAX_FILES; i++)
        rn_program_release(programs[i]);
}

void fixture_expect_launch(rn_status status) {
    test_skip_if_lacking(fixture_device, status);
    ASSERT_OK(status);
}

void fixture_expect_failure(rn_status status, rn_status expected, const char *phrase) {
    if (status != expected || !strstr(rn_error_message(), phrase))
        test_fail("expected status %d with \"%s\", but got %d: %s", expected, phrase, status,
                  status == RN_OK ? "" : rn_error_message());
}
