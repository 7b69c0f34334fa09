#!/usr/bin/env python3
"""Prints docs/features.md from the output of test_conformance and test_cuda_programs.

    tests/conformance/features.py LOG... > docs/features.md
"""
import re
import sys
from collections import defaultdict

HEADING = re.compile(r"Group: (?:kernels/)?(.*?)(?:\.cl)? \| (.*?) \| (.*)")
INTRODUCTION = """# What each device passes

Generated from test results by `tests/conformance/features.py`; [testing.md](testing.md) has the
commands. A cell counts the cases that passed. The others are listed below the table.
"""


def read_results(paths):
    """Gives {device: {group: [(case, why it did not pass)]}}. A case that never ended has failed."""
    results = defaultdict(dict)
    for path in paths:
        cases = []
        with open(path, encoding="utf-8", errors="replace") as log:
            for line in map(str.rstrip, log):
                if heading := HEADING.fullmatch(line):
                    group, backend, model = heading.groups()
                    cases = results[backend, model][group.replace("_", " ")] = []
                elif start := re.fullmatch(r"\[ RUN      \] (.*)", line):
                    cases.append((start[1], "Failed"))
                elif line.startswith("[       OK ]"):
                    cases[-1] = (cases[-1][0], None)
                elif line.startswith("Skipped: ") and cases:
                    cases[-1] = (cases[-1][0], re.sub(r"\S+:\d+:\d+: (error: )?", "", line))
    return results


def cell(cases):
    if cases is None:
        return "not run"
    passed = sum(reason is None for _, reason in cases)
    return str(passed) if passed == len(cases) else f"{passed} of {len(cases)}"


def print_row(*cells):
    print("| " + " | ".join(cells) + " |")


def print_table(results):
    print_row("Cases", *(f"`{backend}`, {model}" for backend, model in results))
    print("|---" * (len(results) + 1) + "|")
    for group in dict.fromkeys(group for groups in results.values() for group in groups):
        print_row(group, *(cell(groups.get(group)) for groups in results.values()))


def print_exceptions(device, groups):
    by_reason = defaultdict(dict)
    for group, cases in groups.items():
        for case, reason in cases:
            if reason:
                by_reason[reason].setdefault(group, {})[case] = True
    if by_reason:
        print("\n## `{}`, {}\n".format(*device))
    for reason, places in by_reason.items():
        names = "; ".join(f"{group}: {', '.join(cases)}" for group, cases in places.items())
        print(f"- {reason} ({names})")


def main():
    results = read_results(sys.argv[1:])
    if not results:
        sys.exit(__doc__)
    print(INTRODUCTION)
    print_table(results)
    for device, groups in results.items():
        print_exceptions(device, groups)


if __name__ == "__main__":
    main()
