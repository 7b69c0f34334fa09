/* Each runs its tests and gives the number of failures. */
#ifndef RUNNEL_TESTS_COMPILER_GROUPS_H
#define RUNNEL_TESTS_COMPILER_GROUPS_H

int test_folding(void);
int test_shapes(void);
int test_validator(void);

#endif
