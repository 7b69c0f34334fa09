/* The tests that need host code of their own. Each one's state is the rn_device. */
#ifndef RUNNEL_TESTS_CONFORMANCE_HOST_H
#define RUNNEL_TESTS_CONFORMANCE_HOST_H

#include "support/test.h"

void host_printf(void **state);
void host_buffer_past_4_gib(void **state);
void host_variants_agree(void **state);

#endif
