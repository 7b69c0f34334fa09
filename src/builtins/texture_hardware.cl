/* For targets without texture hardware. Their textures have no handles, so this never runs; it
 * completes the variants that do not know the format. */
//@ texture_filter

float4 texture_filter_2d(ulong handle, float x, float y) {
    return 0.0f;
}
