typedef struct body {
    char kind;
    float3 position;
    struct {
        short class;
        uchar2 flags[2];
    } state;
    union {
        int count;
        float weight;
    };
    struct __attribute__((packed)) {
        char first;
        int second;
    } tight;
    char late __attribute__((aligned(8)));
} body;
