#version 310 es
// launch.cl for Vulkan and OpenGL ES, with the local size that its case has.
layout(local_size_x = 64) in;
layout(std430, binding = 0) writeonly buffer Places { int places[]; };

void main() {
    int i = int(gl_GlobalInvocationID.x);
    places[i] = i;
}
