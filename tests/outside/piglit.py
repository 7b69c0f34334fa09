#!/usr/bin/python3
"""Runs piglit's OpenCL tests on Runnel and on PoCL, and prints the counts side by side.

It fails if Runnel misses a test or subtest that PoCL passes and piglit-excused.txt does not list.
PoCL's results are kept in the build folder and reused.
"""

import bz2
import collections
import json
import pathlib
import re
import subprocess
import sys

import drivers

EXCUSED = pathlib.Path(__file__).with_name("piglit-excused.txt")
TEST_TIMEOUT_S = 300


def run(driver, folder, filters=()):
    """Runs the tests that match any of the regular expressions in `filters`, or all."""
    command = ["piglit", "run", "cl", "--all-concurrent", "--overwrite", "--log-level", "dummy",
               "--timeout", str(TEST_TIMEOUT_S), str(folder)]
    command += [f"--include-tests={pattern}" for pattern in filters]
    print(f"Running piglit on {driver.name}", flush=True)
    cache = folder.with_name(f"{driver.name.lower()}-cache")
    subprocess.run(command, env=driver.environment(cache), check=True)


def load(folder):
    path = folder / "results.json.bz2"
    return json.loads(bz2.decompress(path.read_bytes()))["tests"] if path.exists() else {}


def subtests(test):
    return {name: result for name, result in test["subtests"].items() if name != "__type__"}


def outcome(result):
    """Crashes, timeouts and warnings count as failures."""
    return result if result in ("pass", "skip") else "fail"


def misses(ours, theirs):
    """Maps each test in which PoCL passes something that Runnel does not to the full names of
    what is lost: its subtests, or else the test itself."""
    found = {}
    for name, test in ours.items():
        peer = theirs[name]
        lost = [f"{name}@{subtest}" for subtest, result in subtests(peer).items()
                if result == "pass" and subtests(test).get(subtest) != "pass"]
        if lost or (peer["result"] == "pass" and test["result"] != "pass"):
            found[name] = lost or [name]
    return found


def read_excuses():
    lines = [line for line in EXCUSED.read_text().splitlines() if line and line[0] != "#"]
    return dict(line.split(": ", 1) for line in lines)


def print_counts(runs):
    print(f"{'':8}{'tests':>24}{'subtests':>27}")
    print(f"{'':8}" + "    pass    fail    skip   " * 2)
    for name, tests in runs.items():
        whole = collections.Counter(outcome(test["result"]) for test in tests.values())
        parts = collections.Counter(outcome(result) for test in tests.values()
                                    for result in subtests(test).values())
        print(f"{name:8}" + "".join(f"{counts['pass']:8}{counts['fail']:8}{counts['skip']:8}   "
                                    for counts in (whole, parts)))


def main():
    parser = drivers.argument_parser(__doc__)
    parser.add_argument("--only", metavar="REGEX", action="append", default=[],
                        help="run these tests, and keep the stored results of the others")
    parser.add_argument("--again", action="store_true",
                        help="run the tests that the stored results miss")
    options = parser.parse_args()
    drivers.need_program("piglit", "piglit")
    folder = options.build / "outside"
    folder.mkdir(exist_ok=True)
    if not load(folder / "piglit-pocl"):
        run(drivers.pocl(), folder / "piglit-pocl")
    theirs = load(folder / "piglit-pocl")

    excuses = read_excuses()
    stored = folder / f"piglit-{options.device}.json"
    is_partial = options.only or options.again
    ours = json.loads(stored.read_text()) if is_partial and stored.exists() else {}
    filters = options.only
    if options.again:
        filters += [f"^{re.escape(name)}$" for name, lost in misses(ours, theirs).items()
                    if set(lost) - excuses.keys()]
    if filters or not is_partial:
        run(drivers.runnel(options), folder / "piglit-runnel", filters)
        ours.update(load(folder / "piglit-runnel"))
        stored.write_text(json.dumps(ours))

    print_counts({"Runnel": ours, "PoCL": {name: theirs[name] for name in ours}})
    missed_count = 0
    for name, lost in sorted(misses(ours, theirs).items()):
        for excused in excuses.keys() & set(lost):
            print(f"excused {excused}: {excuses[excused]}")
        if set(lost) - excuses.keys():
            print(f"MISSED  {name}: {ours[name]['result']}")
            missed_count += 1
    print(f"Runnel misses {missed_count} tests that PoCL passes; their output is in {stored}")
    return 1 if missed_count else 0


if __name__ == "__main__":
    sys.exit(main())
