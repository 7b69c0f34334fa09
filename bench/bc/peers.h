/* Other BC1 encoders, on one thread. Both extents are multiples of 4. */
#ifndef RUNNEL_BENCH_BC_PEERS_H
#define RUNNEL_BENCH_BC_PEERS_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef void peer_encoder(const unsigned char *rgba, size_t width, size_t height,
                          unsigned char *blocks);

peer_encoder peer_stb_high_quality, peer_squish_cluster_fit;

#ifdef __cplusplus
}
#endif
#endif
