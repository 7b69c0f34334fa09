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
# On a CPU these move no bytes, so their bandwidth is noise.
NO_TRANSFER = ("enqueueMapBuffer", "enqueueUnmap")


def parse(report):
    """Maps (section, row) to a figure. Sections are indented by four spaces, rows by more."""
    figures = {}
    section = ""
    for line in report.splitlines():
        row = re.fullmatch(r"( +)(\S.*?) *: ([\d.]+|inf)( us)?", line.rstrip())
        if row and row[2] == LATENCY:
            figures[LATENCY + " (us)", ""] = float(row[3])
        elif row and len(row[1]) > 4:
            if not row[2].startswith(NO_TRANSFER):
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
    ratios = {}
    print(f"{'':36}{'Runnel':>12}{'Intel':>12}{'ratio':>8}")
    for test in [f"--{name}" for name in options.only] if options.only else TESTS:
        ours = measure(drivers.runnel(options), test, cache)
        for (section, row), figure in measure(peer, test, cache).items():
            if section not in ratios:
                print(section)
            ratio = ours[section, row] / figure
            ratios.setdefault(section, []).append(1 / ratio if LATENCY in section else ratio)
            print(f"  {row:34}{ours[section, row]:12.2f}{figure:12.2f}{ratios[section][-1]:8.2f}",
                  flush=True)
    print("Geomeans of the ratios")
    for section, values in [*ratios.items(), ("All", sum(ratios.values(), []))]:
        print(f"  {section:58}{statistics.geometric_mean(values):8.2f}")


if __name__ == "__main__":
    main()
