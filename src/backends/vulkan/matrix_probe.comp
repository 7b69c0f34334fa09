#version 460
/* Counts the items whose cooperative matrices are laid out as emit/preludes/glsl_matrix.h expects. */
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_NV_cooperative_matrix : require
#extension GL_NV_integer_cooperative_matrix : require

layout(local_size_x = 32) in;
layout(buffer_reference, buffer_reference_align = 4) buffer word { uint at; };
layout(push_constant) uniform block { word agreeing; };

shared float16_t halves[32 * 32];
shared float floats[32 * 32];
shared int8_t bytes[32 * 32];
shared int ints[32 * 32];

int mark(int row, int column) {
    return (32 * row + column) % 251 - 125;
}

#define EXPECT(kind, bits, rows, columns, table, row, column)                                      \
    {                                                                                              \
        kind##coopmatNV<bits, gl_ScopeSubgroup, rows, columns> matrix;                             \
        coopMatLoadNV(matrix, table, 0, 32, false);                                                \
        agrees = agrees && matrix.length() == rows * columns / 32;                                 \
        for (int i = 0; i < matrix.length(); i++)                                                  \
            agrees = agrees && int(matrix[i]) == mark(row, column);                                \
    }

void main() {
    int lane = int(gl_LocalInvocationID.x), line = lane / 4, part = lane % 4;
    for (int row = 0; row < 32; row++) {
        int at = 32 * row + lane, value = mark(row, lane);
        halves[at] = float16_t(value), floats[at] = value, bytes[at] = int8_t(value), ints[at] = value;
    }
    barrier();
    bool agrees = true;
    EXPECT(f, 16, 16, 16, halves, line + i / 4 * 8, 2 * part + i % 2 + i / 2 % 2 * 8)
    EXPECT(f, 16, 16, 8, halves, line + i / 2 * 8, 2 * part + i % 2)
    EXPECT(f, 32, 16, 8, floats, line + i / 2 * 8, 2 * part + i % 2)
    EXPECT(i, 8, 16, 32, bytes, line + i / 8 * 8, 4 * part + i % 4 + i / 4 % 2 * 16)
    EXPECT(i, 8, 32, 8, bytes, 4 * part + i % 4 + i / 4 * 16, line)
    EXPECT(i, 32, 16, 8, ints, line + i / 2 * 8, 2 * part + i % 2)
    if (agrees)
        atomicAdd(agreeing.at, 1);
}
