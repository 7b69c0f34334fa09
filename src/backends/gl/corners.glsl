#version 300 es
/* The vertex shader of every draw: a strip of four vertices covers the viewport. */
void main() {
    gl_Position = vec4(gl_VertexID % 2 * 2 - 1, gl_VertexID / 2 * 2 - 1, 0, 1);
}
