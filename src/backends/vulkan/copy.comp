#version 460
/* Copies aligned 16-byte pieces, one for each invocation. */
#extension GL_EXT_buffer_reference : require

layout(local_size_x = 256) in;
layout(buffer_reference, buffer_reference_align = 16) restrict buffer pieces { uvec4 at[]; };
layout(push_constant) uniform block {
    pieces to, from;
    uint count;
};

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i < count)
        to.at[i] = from.at[i];
}
