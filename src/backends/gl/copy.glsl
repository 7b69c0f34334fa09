#version 310 es
/* Copies 16 bytes a thread. Offsets and the count are in those units. */
layout(RN_GROUP_SIZE) in;
layout(std430, binding = 0) writeonly buffer target { highp uvec4 to[]; };
layout(std430, binding = 1) readonly buffer source { highp uvec4 from[]; };
layout(std140, binding = 0) uniform range { highp uint to_first, from_first, count; };

void main() {
    highp uint i = gl_GlobalInvocationID.x;
    if (i < count)
        to[to_first + i] = from[from_first + i];
}
