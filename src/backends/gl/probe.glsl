#version 310 es
/* Finds what OpenGL does not report. The host gives the operands, so that nothing is
 * folded: a trip count, a subnormal, and three floats whose fma() is zero unless it is fused.
 *
 * llvmpipe gives all loops of a shader 65,535 trips in total, and then ends each silently. */
#extension GL_EXT_gpu_shader5 : enable
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer probe {
    highp uint trips;
    highp float a, subnormal, b, c;
};

void main() {
    highp uint wanted = trips, done = 0u;
    while (done < wanted)
        done++;
    trips = done;
    subnormal *= b;
#ifdef GL_EXT_gpu_shader5
    precise highp float result = fma(a, b, c);
    a = result;
#else
    a = 0.0;
#endif
}
