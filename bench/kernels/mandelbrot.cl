// Escape counts of the Mandelbrot set: a loop whose length differs from item to item.
__kernel void mandelbrot(__global int *counts, int width, int height, int limit) {
    int x = get_global_id(0), y = get_global_id(1);
    float c_re = 3.0f * x / width - 2.0f, c_im = 3.0f * y / height - 1.5f;
    float re = 0.0f, im = 0.0f;
    int count = 0;
    while (count < limit && re * re + im * im <= 4.0f) {
        float next = re * re - im * im + c_re;
        im = 2.0f * re * im + c_im;
        re = next;
        count++;
    }
    counts[y * width + x] = count;
}
