/* Compares FUNCTION in float with itself in double, on the floats whose high bits are the item's. */
static double bounded(double x) {
    return clamp(x, -0x1p128, 0x1p128);
}

kernel void worst_errors(global float *errors) {
    uint high = get_global_id(0);
    double worst = 0;
    for (uint low = 0; low < 1 << 16; low++) {
        float x = as_float(high << 16 | low);
        double result = FUNCTION(x);
        double truth = FUNCTION((double)x);
        ulong power = as_ulong(clamp(fabs(truth), 0x1p-126, 0x1p127)) & 0x7ff0000000000000;
        double per_ulp = as_double(as_ulong(0x1p23) + as_ulong(1.0) - power);
        double error = fabs(bounded(result) - bounded(truth)) * per_ulp;
        worst = fmax(worst, isnan(result) != isnan(truth) ? INFINITY : error);
    }
    errors[high] = worst;
}
