// A small ray tracer: shiny balls on a chequered floor. The demo draws this when given no image.

#define BALLS 5
#define FAR 1e9f

// Centre and radius.
constant float4 balls[BALLS] = {
    (float4)(0.0f, 1.0f, 0.4f, 1.0f),    (float4)(-2.0f, 0.7f, -0.3f, 0.7f),
    (float4)(1.9f, 0.6f, -0.6f, 0.6f),   (float4)(-0.8f, 0.35f, -1.7f, 0.35f),
    (float4)(0.7f, 0.28f, -2.0f, 0.28f),
};

constant float3 paints[BALLS] = {
    (float3)(0.85f, 0.10f, 0.06f), (float3)(0.05f, 0.30f, 0.85f), (float3)(0.95f, 0.62f, 0.04f),
    (float3)(0.08f, 0.60f, 0.20f), (float3)(0.55f, 0.12f, 0.70f),
};

// How far along the ray the nearest ball is, and in `which` its index, or -1.
float nearest_ball(float3 origin, float3 direction, int *which) {
    float nearest = FAR;
    *which = -1;
    for (int i = 0; i < BALLS; i++) {
        float3 offset = origin - balls[i].xyz;
        float along = dot(offset, direction);
        float square = along * along - dot(offset, offset) + balls[i].w * balls[i].w;
        if (square < 0.0f)
            continue;
        float reach = -along - sqrt(square);
        if (reach > 1e-3f && reach < nearest) {
            nearest = reach;
            *which = i;
        }
    }
    return nearest;
}

float3 sky(float3 direction) {
    return mix((float3)(0.62f, 0.62f, 0.6f), (float3)(0.25f, 0.6f, 1.0f),
               clamp(5.0f * direction.y, 0.0f, 1.0f));
}

float3 trace(float3 origin, float3 direction) {
    float3 sun = normalize((float3)(-0.5f, 0.8f, -0.5f)), light = 0.0f;
    float share = 1.0f;
    for (int bounce = 0; bounce < 3; bounce++) {
        int ball, blocker;
        float reach = nearest_ball(origin, direction, &ball);
        if (ball < 0 && direction.y > -1e-3f)
            return light + share * sky(direction);
        if (ball < 0)
            reach = -origin.y / direction.y;
        origin += reach * direction;

        float3 normal = (float3)(0.0f, 1.0f, 0.0f);
        float3 paint = ((int)floor(origin.x) + (int)floor(origin.z)) & 1 ? 0.8f : 0.3f;
        if (ball >= 0) {
            normal = normalize(origin - balls[ball].xyz);
            paint = paints[ball];
        }
        nearest_ball(origin, sun, &blocker);
        float sunlight = blocker < 0 ? max(dot(normal, sun), 0.0f) : 0.0f;
        float haze = 1.0f - exp(-reach * reach / 400.0f);
        light += share * mix(0.9f * (0.15f + sunlight) * paint, sky(direction), haze);
        share *= 0.06f * (1.0f - haze);
        direction -= 2.0f * dot(direction, normal) * normal;
    }
    return light;
}

kernel void render(global uchar4 *image, int width, int height) {
    int x = get_global_id(0), y = get_global_id(1);
    float3 light = 0.0f;
    for (int sample = 0; sample < 4; sample++) {
        float u = (x + 0.25f + 0.5f * (sample & 1) - 0.5f * width) / height;
        float v = (0.5f * height - y - 0.25f - 0.5f * (sample >> 1)) / height;
        light += trace((float3)(0.0f, 1.8f, -6.5f), normalize((float3)(u, v - 0.22f, 1.45f)));
    }
    image[y * width + x] = convert_uchar4_sat_rte((float4)(255.0f * sqrt(0.25f * light), 255.0f));
}
