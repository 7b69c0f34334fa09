#version 310 es
/* Finds two things that OpenGL does not report. The host gives the operands, so that nothing is
 * folded: a trip count, and three floats whose fma() is zero unless it is fused.
 *
 * llvmpipe gives all loops of a shader 65,535 trips in total, and then ends each silently. */
#extension GL_EXT_gpu_shader5 : enable
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer probe {
    highp uint trips;
    highp float a, b, c;
};

void main() {
    highp uint wanted = trips, done = 0u;
    while (done < wanted)
        done++;
    trips = done;
#ifdef GL_EXT_gpu_shader5
    precise highp float result = fma(a, b, c);
    a = result;
#else
    a = 0.0;
#endif
}
