// Gravity between all pairs of bodies; .w is the mass.
__kernel void nbody(__global const float4 *bodies, __global float4 *accelerations, float softening,
                    int n) {
    int i = get_global_id(0);
    float4 self = bodies[i];
    float ax = 0.0f, ay = 0.0f, az = 0.0f;
    for (int j = 0; j < n; j++) {
        float4 other = bodies[j];
        float dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
        float inverse = rsqrt(dx * dx + dy * dy + dz * dz + softening);
        float pull = other.w * inverse * inverse * inverse;
        ax += dx * pull;
        ay += dy * pull;
        az += dz * pull;
    }
    float4 total = {ax, ay, az, 0.0f};
    accelerations[i] = total;
}
