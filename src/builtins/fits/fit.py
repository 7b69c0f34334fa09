#!/usr/bin/env python3
"""Fits the library's polynomials and writes the headers in this folder. Needs mpmath.

Usage: fit.py [HEADER]...   such as `fit.py exp log`; without arguments, all of them.
"""
import pathlib
import sys
from collections import namedtuple

import mpmath
from mpmath import cos, erf, erfc, exp, expm1, ln2, log, log1p, loggamma, mpf, pi, rgamma, sqrt

mpmath.mp.prec = 256
PRECISION = {32: 24, 64: 53}

# The polynomial approximates `target` on `span`. An error e in it is a relative error of
# e * weight(x) in the function that uses it. A pair stands for (float, double).
Fit = namedtuple("Fit", "name about terms span target weight")


def remez(fit, terms, low, high):
    """Minimax coefficients and their error, by exchange on a fixed grid."""
    count = 40 * (terms + 1)
    grid = [low + (high - low) * (1 - cos(pi * (i + 0.5) / count)) / 2 for i in range(count)]
    rows = [(x, fit.target(x), abs(fit.weight(x))) for x in grid]
    chosen = rows[30::40]
    for _ in range(40):
        system = [[x**k for k in range(terms)] + [(-1)**i / w] for i, (x, _, w) in enumerate(chosen)]
        *coefficients, level = mpmath.lu_solve(system, [y for _, y, _ in chosen])
        peaks = []
        for row in rows:
            error = (mpmath.polyval(coefficients[::-1], row[0]) - row[1]) * row[2]
            if not peaks or (error < 0) != (peaks[-1][0] < 0):
                peaks.append((error, row))
            elif abs(error) > abs(peaks[-1][0]):
                peaks[-1] = (error, row)
        while len(peaks) > terms + 1:
            peaks.pop(0 if abs(peaks[0][0]) < abs(peaks[-1][0]) else -1)
        worst = max(abs(error) for error, _ in peaks)
        if worst < 1.001 * abs(level):
            return coefficients, worst
        chosen = [row for _, row in peaks]
    raise ArithmeticError(f"{fit.name} does not converge")


def literal(value, bits):
    with mpmath.workprec(PRECISION[bits]):
        digits, exponent = float(+value).hex().split("p")
    return digits.rstrip("0").rstrip(".") + "p" + exponent + ("f" if bits == 32 else "")


def horner(name, variable, coefficients):
    return [f"real {name} = {coefficients[-1]};"] + [
        f"{name} = mad({name}, {variable}, {c});" for c in coefficients[-2::-1]]


def polynomial(fit, bits):
    def pick(value):
        return value[bits == 64] if isinstance(value, tuple) else value

    fit = fit._replace(target=pick(fit.target), weight=pick(fit.weight))
    if not pick(fit.terms):
        return ""
    values, error = remez(fit, pick(fit.terms), *(mpf(pick(end)) for end in fit.span))
    c = [literal(value, bits) for value in values]
    if len(c) < 8:
        body = horner("p", "x", c) + ["return p;"]
    else:  # Two chains halve the latency. The largest term goes in last, for accuracy.
        body = ["real xx = x * x;"] + horner("odd", "xx", c[1::2]) + horner("even", "xx", c[2::2])
        body.append(f"return mad(mad(even, x, odd), x, {c[0]});")
    lines = "".join(f"    {line}\n" for line in body)
    return (f"/* {fit.about}; error 2^{float(log(error, 2)):.1f} */\n"
            f"static real {fit.name}(real x) {{\n{lines}}}\n\n")


def turn_digits(bits):
    """1 / (2 pi), far enough to reduce the largest number with a full result."""
    width = PRECISION[bits]
    with mpmath.workprec(1400):
        digits = [mpmath.floor(2**(width * (k + 1)) / (2 * pi)) % 2**width / 2**width
                  for k in range({32: 8, 64: 22}[bits])]
    lines = "".join(f"    {literal(digit, bits)},\n" for digit in digits)
    return (f"/* 1 / (2 pi) is the sum of turn_digits[k] * 2^(-{width} k). */\n"
            f"static __constant real turn_digits[] = {{\n{lines}}};\n\n")


def power_fit(name, base, reach, terms=(5, 11)):
    return Fit(name, f"({base}^x - 1) / x", terms, [-reach, reach],
               lambda x: expm1(x * LOG[base]) / x, lambda x: x / exp(x * LOG[base]))


def of_square(function):
    return lambda z: function(sqrt(z))


def odd_fit(name, terms, reach):
    function = getattr(mpmath, name)
    return Fit(name + "_fit", f"({name}(s) - s) / s^3 at x = s^2", terms, [0, reach**2],
               of_square(lambda s: (function(s) - s) / s**3), of_square(lambda s: s**3 / function(s)))


def even_fit(name, terms, reach):
    function = getattr(mpmath, name)
    return Fit(name + "_fit", f"({name}(s) - 1) / s^2 at x = s^2", terms, [0, reach**2],
               of_square(lambda s: (function(s) - 1) / s**2), of_square(lambda s: s**2 / function(s)))


def log_ratio(s):
    return log((1 + s) / (1 - s))


def scaled_erfc(t):
    x = 3 * (1 + t) / (1 - t)
    return erfc(x) * exp(x * x) * (x + 3)


def stirling(u):
    return (loggamma(1 / u) - (1 / u - 0.5) * log(1 / u) + 1 / u - log(2 * pi) / 2) / u


LOG = {"e": 1, "2": ln2, "10": log(10)}
EXP_REACH = 0.5001 * ln2
LOG_REACH = (sqrt(2) - 1) / (sqrt(2) + 1) * 1.0001
TRIG_REACH = pi / 4 * 1.02  # the quotient that picks the quadrant is rounded
HEADERS = {
    "exp": [
        power_fit("exp_fit", "e", EXP_REACH),
        # Rounding the argument costs most of the 3 ulp that callers allow, so floats get one more.
        power_fit("exp10_fit", "10", EXP_REACH / log(10), (6, 11)),
    ],
    "expm1": [
        Fit("expm1_fit", "(e^x - 1 - x) / x^2", (5, 10), [-EXP_REACH, EXP_REACH],
            lambda x: (expm1(x) - x) / x**2, lambda x: x**2 / expm1(x)),
    ],
    "exp2": [power_fit("exp2_fit", "2", 0.5001)],
    "hyperbolic": [odd_fit("sinh", (2, 5), EXP_REACH),
                   even_fit("cosh", (3, 5), EXP_REACH)],
    "log": [
        Fit("log_fit", "(log(1 + x) - x) / x^2", (8, 0), [sqrt(0.5) - 1, sqrt(2) - 1],
            lambda x: (log1p(x) - x) / x**2, lambda x: x**2 / log1p(x)),
        Fit("log_ratio_fit", "(log((1 + s) / (1 - s)) - 2 s) / s^3 at x = s^2", (0, 7),
            [0, LOG_REACH**2], of_square(lambda s: (log_ratio(s) - 2 * s) / s**3), lambda z: z / 2),
    ],
    "pow": [
        Fit("pow_cubic_fit", "log2((1 + s) / (1 - s)) from its s^3 term on, over s^3, at x = s^2",
            (3, 0), [0, LOG_REACH**2], of_square(lambda s: (log_ratio(s) - 2 * s) / s**3 / ln2),
            lambda z: z * ln2 / 2),
        Fit("pow_quintic_fit", "log2((1 + s) / (1 - s)) from its s^5 term on, over s^5, at x = s^2",
            (0, 7), [0, LOG_REACH**2],
            of_square(lambda s: (log_ratio(s) - 2 * s - 2 * s**3 / 3) / s**5 / ln2),
            lambda z: z * z * ln2 / 2),
    ],
    "trig": [odd_fit("sin", (3, 6), TRIG_REACH),
             even_fit("cos", (3, 6), TRIG_REACH),
             odd_fit("tan", (6, 14), TRIG_REACH), turn_digits],
    "arc": [odd_fit("asin", (5, 12), mpf(0.5)), odd_fit("atan", (8, 19), mpf(1))],
    "erf": [
        Fit("erf_fit", "log(erfc(x)) / x", (8, 22), [0, (4, 6)],
            lambda x: log(erfc(x)) / x, lambda x: x * erfc(x) / erf(x)),
        Fit("erfc_fit", "erfc(a) e^(a^2) (a + 3) at x = (a - 3) / (a + 3)", (9, 22),
            [-1, (0.55, 0.81)], scaled_erfc, lambda t: 1 / scaled_erfc(t)),
    ],
    "gamma": [
        Fit("inverse_gamma_fit", "(1 / gamma(1 + x) - 1) / x", (8, 15), [-0.5, 0.5],
            lambda x: (rgamma(1 + x) - 1) / x, lambda x: x / (rgamma(1 + x) - 1)),
        Fit("stirling_fit", "a times what Stirling's formula lacks of lgamma(a), at x = 1 / a^2",
            (2, 5), [0, 1 / 64], of_square(stirling), lambda z: sqrt(z) / 8),
    ],
}

for header in sys.argv[1:] or HEADERS:
    single, double = ("".join(item(bits) if callable(item) else polynomial(item, bits)
                              for item in HEADERS[header]) for bits in PRECISION)
    pathlib.Path(__file__).with_name(header + ".h").write_text(
        "/* Minimax polynomials. Written by fit.py: do not edit. */\n/* clang-format off */\n"
        f"#if REAL_BITS == 32\n\n{single}#else\n\n{double}#endif\n")
