#!/usr/bin/python3
"""Runs clpeak on Runnel and on Intel's CPU runtime, and prints each figure and their ratio."""

import re
import statistics
import subprocess
import sys

import drivers

TESTS = ["--global-bandwidth", "--compute-sp", "--compute-dp", "--compute-integer",
         "--compute-intfast", "--transfer-bandwidth", "--kernel-latency"]
LATENCY = "Kernel launch latency"


def parse(report):
    """Maps (section, row) to a figure. Sections are indented by four spaces, rows by more."""
    figures = {}
    section = ""
    for line in report.splitlines():
        row = re.fullmatch(r"( +)(\S.*?) *: ([\d.]+|inf)( us)?", line.rstrip())
        if row and row[2] == LATENCY:
            figures[LATENCY + " (us)", ""] = float(row[3])
        elif row and len(row[1]) > 4:
            figures[section, row[2]] = float(row[3])
        elif line.strip():
            section = line.strip()
    return figures


def measure(driver, test, cache):
    result = subprocess.run(["clpeak", "--platform", "0", "--device", "0", test], check=True,
                            env=driver.environment(cache), capture_output=True, text=True)
    figures = parse(result.stdout)
    if not figures:
        sys.exit(f"clpeak {test} gave no figure on {driver.name}:\n{result.stdout}")
    return figures


def main():
    parser = drivers.argument_parser(__doc__)
    parser.add_argument("--only", metavar="TEST", action="append",
                        choices=[test[2:] for test in TESTS])
    options = parser.parse_args()
    drivers.need_program("clpeak", "clpeak")
    peer = drivers.intel(options) or sys.exit(drivers.SKIPPED)
    cache = options.build / "outside" / "runnel-cache"
    all_ratios = {}
    print(f"{'':36}{'Runnel':>12}{'Intel':>12}{'ratio':>8}")
    for test in [f"--{name}" for name in options.only] if options.only else TESTS:
        ours = measure(drivers.runnel(options), test, cache)
        theirs = measure(peer, test, cache)
        ratios = all_ratios[test] = []
        print(next(iter(theirs))[0])
        for key, figure in theirs.items():
            ratios.append(figure / ours[key] if key[0].startswith(LATENCY) else ours[key] / figure)
            print(f"  {key[1]:34}{ours[key]:12.2f}{figure:12.2f}{ratios[-1]:8.2f}", flush=True)
    # A map that copies nothing has no bandwidth to speak of, so kernels get a mean of their own.
    kernels = [ratio for test in TESTS[:5] for ratio in all_ratios.get(test, [])]
    if kernels:
        print(f"geomean of the kernels' figures: {statistics.geometric_mean(kernels):.2f}")
    mean = statistics.geometric_mean(sum(all_ratios.values(), []))
    print(f"geomean of all figures: {mean:.2f}")


if __name__ == "__main__":
    main()
