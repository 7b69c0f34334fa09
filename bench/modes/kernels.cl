/* Ten stream kernels of different kinds. An output called NAME_after takes the buffer of NAME. */

kernel void saxpy(float a, float x<>, float y<>, out float y_after<>) {
    y_after = a * x + y;
}

kernel void addsat(uchar a<>, uchar b<>, out uchar sum<>) {
    sum = add_sat(a, b);
}

kernel void grey(uchar4 pixel<>, out uchar level<>) {
    level = (77 * pixel.x + 150 * pixel.y + 29 * pixel.z) >> 8;
}

float normal_share(float d) {
    float k = 1.0f / (1.0f + 0.2316419f * fabs(d));
    float series =
        k * (0.31938153f + k * (-0.356563782f + k * (1.781477937f + k * (-1.821255978f + k * 1.330274429f))));
    float tail = 0.39894228f * exp(-0.5f * d * d) * series;
    return d > 0 ? 1.0f - tail : tail;
}

kernel void black_scholes(float price<>, float strike<>, float years<>, out float call<>, out float put<>) {
    const float rate = 0.02f, volatility = 0.3f;
    float spread = volatility * sqrt(years);
    float d = (log(price / strike) + (rate + 0.5f * volatility * volatility) * years) / spread;
    float discounted = strike * exp(-rate * years);
    call = price * normal_share(d) - discounted * normal_share(d - spread);
    put = call - price + discounted;
}

kernel void mandelbrot(out int steps<>) {
    float2 c = convert_float2(instance().xy % 1024) / 400.0f - (float2)(2.0f, 1.3f), z = 0;
    for (; steps < 64 && z.x * z.x + z.y * z.y < 4; steps++)
        z = (float2)(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;
}

kernel void heat(float grid[][], out float next<>) {
    int x = instance().x, y = instance().y;
    next = 0.2f * (grid[y][x] + grid[y][x - 1] + grid[y][x + 1] + grid[y - 1][x] + grid[y + 1][x]);
}

kernel void lookup(ushort index<>, uint table[], out uint found<>) {
    found = table[index];
}

typedef struct particle {
    float position[3], velocity[3];
} particle;

kernel void advance(float seconds, particle before<>, out particle moved<>) {
    for (int axis = 0; axis < 3; axis++) {
        moved.velocity[axis] = before.velocity[axis] - seconds * before.position[axis];
        moved.position[axis] = before.position[axis] + seconds * moved.velocity[axis];
    }
}

kernel void magnify(read_only image2d_t image, out uchar4 pixel<>) {
    const sampler_t smooth = CLK_FILTER_LINEAR | CLK_ADDRESS_CLAMP_TO_EDGE;
    float4 color = read_imagef(image, smooth, convert_float2(instance().xy) * 0.3f);
    pixel = convert_uchar4_sat(color * 255.0f + 0.5f);
}

reduce void sum(float x<>, reduce float total<>) {
    total += x;
}

/* Stands for a program's other kernels: it needs compute, and may change any byte. */
kernel void touch(volatile global void *bytes) {
    *(volatile global uchar *)bytes = *(volatile global uchar *)bytes;
}
