/* Runs the front end for tests. One program is held at a time, until the next is parsed. */
#ifndef RUNNEL_TESTS_FRONT_HARNESS_H
#define RUNNEL_TESTS_FRONT_HARNESS_H

#include "front/front.h"
#include "support/test.h"

/* A source named "k.cl". */
front_source harness_source(const char *code);

/* Parses, and lowers and validates every kernel. Null on failure, which leaves its message. */
front_unit *harness_try(const front_source *sources, uint32_t count);

/* These fail the test if the source is refused. */
front_unit *harness_build(const front_source *sources, uint32_t count);
front_unit *harness_accept(const char *code);

/* These fail it unless the source is refused with `expected` in the message. */
void harness_refuse_sources(const front_source *sources, uint32_t count, const char *expected);
void harness_refuse(const char *code, const char *expected);

/* The preprocessed tokens with a space between each two, or the error message. */
const char *harness_preprocess(const front_source *source);

/* For a test's own text. Freed, with the program, by harness_release(). */
arena *harness_scratch(void);
int harness_release(void **state);

#define HARNESS_RUN(tests) cmocka_run_group_tests_name(__func__, tests, NULL, harness_release)

int test_cuda(void);
int test_errors(void);
int test_includes(void);
int test_limits(void);
int test_lowering(void);
int test_preprocessor(void);
int test_printf(void);
int test_programs(void);

#endif
