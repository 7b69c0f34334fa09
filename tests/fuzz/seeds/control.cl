int __attribute__((overloadable)) f(int x) { return x; }
int __attribute__((overloadable)) f(float *x) { return *x > 0 && x[1]++; }
kernel void k(global long *o, uint n) {
    float t[2];
    for (bool b = true; b; b = n--) {
        switch (n) {
        case 1: continue;
        case 2: if (f(t)) break;
        default: *o++ = ({ int y = f(n); y << 3; });
        }
        do { if (!o) return; } while (0);
        while (n > 4) n /= (char)2, (void)0;
    }
}
