/* Decoding in fragment mode. */
#ifndef RUNNEL_CODEC_BC_FRAGMENT_H
#define RUNNEL_CODEC_BC_FRAGMENT_H

#include "codec/bc/job.h"

bool bc_wants_fragments(const bc_job *job);
rn_status bc_decode_fragments(const bc_job *job, rn_buffer *blocks);

#endif
