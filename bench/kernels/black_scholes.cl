// Prices of European options: exp, log, sqrt and division.

// The normal distribution function, by Abramowitz and Stegun's polynomial.
static float normal_cdf(float d) {
    float k = 1.0f / (1.0f + 0.2316419f * fabs(d));
    float series = -1.821255978f + k * 1.330274429f;
    series = k * (0.31938153f + k * (-0.356563782f + k * (1.781477937f + k * series)));
    float tail = 0.39894228f * exp(-0.5f * d * d) * series;
    if (d > 0.0f)
        return 1.0f - tail;
    return tail;
}

__kernel void black_scholes(__global const float *prices, __global const float *strikes,
                            __global const float *years, __global float *calls,
                            __global float *puts, float rate, float volatility, int n) {
    int i = get_global_id(0);
    if (i >= n)
        return;
    float price = prices[i], strike = strikes[i], t = years[i];
    float spread = volatility * sqrt(t);
    float d1 = (log(price / strike) + (rate + 0.5f * volatility * volatility) * t) / spread;
    float p1 = normal_cdf(d1), p2 = normal_cdf(d1 - spread);
    float discounted = strike * exp(-rate * t);
    calls[i] = price * p1 - discounted * p2;
    puts[i] = discounted * (1.0f - p2) - price * (1.0f - p1);
}
