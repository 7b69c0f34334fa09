#!/usr/bin/python3
"""Exports an edited PNG and a raw file with darktable on Runnel, its peers and darktable's C code.

It fails unless the log shows that Runnel ran the kernels and the exports are within 1/255 of
PoCL's. darktable itself exits 0 after falling back to its C code.
"""

import dataclasses
import pathlib
import re
import shutil
import statistics
import subprocess
import sys
import time

import drivers

KERNELS = "/usr/share/darktable/kernels"
INPUTS = {"png": ["coffee.png", "history.xmp"], "raw": ["coffee.dng"]}
# darktable disables CPU devices unless the device's settings exist and say otherwise.
# The figure 0.001 stands for its benchmark of the device, which could switch OpenCL off again.
DEVICE_SETTINGS = "0 0 0 16 16 128 0 0 0.001000 0.000"
FALLBACK = re.compile(r".*(fall(ing)? back|couldn't|could not (run|enqueue|create|build)).*", re.I)


@dataclasses.dataclass
class Export:
    process_s: float
    pipeline_s: float
    log: str


class Darktable:
    """darktable on one driver, or on its C code, with settings and caches of its own."""

    def __init__(self, driver, folder):
        self.driver = driver
        self.name = driver.name if driver else "C code"
        self.inputs = folder
        self.home = folder / self.name.lower().replace(" ", "-")
        self.home.mkdir(exist_ok=True)

    def arguments(self, environment):
        if not self.driver:
            return ["--disable-opencl"]
        listing = subprocess.run(["clinfo", "--list"], env=environment, check=True,
                                 capture_output=True, text=True).stdout
        device = re.search(r"Device #0: (.*)", listing)[1]
        canonical = re.sub(r"[^a-z0-9]", "", device.lower())
        return ["-d", "opencl", "--conf", "opencl=TRUE",
                "--conf", f"cldevice_v4_{canonical}={DEVICE_SETTINGS}"]

    def export(self, kind):
        environment = self.driver.environment(self.home / "driver") if self.driver else None
        output = self.home / f"{kind}.png"
        output.unlink(missing_ok=True)
        command = ["darktable-cli", *INPUTS[kind], str(output), "--core", "-d", "perf",
                   "--configdir", str(self.home), "--cachedir", str(self.home),
                   *self.arguments(environment)]
        start = time.perf_counter()
        log = subprocess.run(command, cwd=self.inputs, env=environment, check=True, text=True,
                             stdout=subprocess.PIPE, stderr=subprocess.STDOUT).stdout
        process_s = time.perf_counter() - start
        output.with_suffix(".log").write_text(log)
        pipeline = re.search(r"pixel pipeline processing took ([\d.]+) secs", log)
        return Export(process_s, float(pipeline[1]), log)

    def export_cold(self):
        shutil.rmtree(self.home)
        self.home.mkdir()
        return self.export("png")


def make_inputs(shared, folder):
    makers = shared / "trials/darktable"
    photo = shared / "data/photos/coffee.png"
    if not (makers.is_dir() and photo.exists()):
        drivers.skip(f"the inputs are missing: {makers} and {photo}")
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(photo, folder / photo.name)
    subprocess.run([sys.executable, makers / "mkdng.py"], cwd=folder, check=True)
    history = subprocess.run([sys.executable, makers / "mkxmp.py"], check=True, capture_output=True)
    (folder / "history.xmp").write_bytes(history.stdout)


def compile_all(options):
    """Whether every kernel compiles for both targets, or for the device where NVRTC is missing."""
    subprocess.run(["cmake", "--build", options.build, "--target", "compile_kernels"], check=True)
    program = options.build / "compile_kernels"
    files = sorted(pathlib.Path(KERNELS).glob("*.cl"))
    environment = drivers.runnel(options).environment(options.build / "outside/runnel-cache")
    runs = [subprocess.Popen([program, target, *files], env=environment)
            for target in (options.device, "cuda")]
    return all([run.wait() in (0, drivers.SKIPPED) for run in runs])


def kernels_run(log):
    names = re.findall(r"\[opencl_profiling\] spent +[\d.]+ seconds in (\w+)$", log, re.M)
    return set(names)


def modules_offloaded(log):
    return re.findall(r"processed `([^']+)' on GPU", log)


def largest_difference(first, second):
    import numpy
    from PIL import Image
    pixels = [numpy.asarray(Image.open(path).convert("RGB"), dtype=int) for path in (first, second)]
    return int(abs(pixels[0] - pixels[1]).max())


def check(kind, ours, theirs):
    log, peer_log = ((run.home / f"{kind}.log").read_text() for run in (ours, theirs))
    difference = largest_difference(ours.home / f"{kind}.png", theirs.home / f"{kind}.png")
    kernels, modules = kernels_run(log), modules_offloaded(log)
    print(f"{kind}: {len(kernels)} kernels ran in {len(modules)} modules (PoCL: "
          f"{len(kernels_run(peer_log))} in {len(modules_offloaded(peer_log))}); "
          f"the largest difference from PoCL is {difference}/255")
    fallbacks = [match[0] for match in FALLBACK.finditer(log) if "opencl" in match[0]
                 and "opencl_load_program" not in match[0] and "library" not in match[0]]
    for line in fallbacks:
        print(f"  {line}")
    return (kernels and not fallbacks and modules == modules_offloaded(peer_log)
            and difference <= 1)


def main():
    parser = drivers.argument_parser(__doc__)
    parser.add_argument("--shared", type=pathlib.Path, default=drivers.ROOT / "../shared",
                        help="the folder with data/photos and trials/darktable")
    parser.add_argument("--cold", action="store_true",
                        help="also time a first start, with empty caches; PoCL takes minutes")
    parser.add_argument("--compile", action="store_true",
                        help="instead, compile all of darktable's kernels for the device and cuda")
    parser.add_argument("--repeats", type=int, default=3, help="warm exports of each input")
    options = parser.parse_args()
    drivers.need_program("darktable-cli", "darktable")
    if options.compile:
        return 0 if compile_all(options) else 1
    drivers.need_program("clinfo", "clinfo")
    folder = options.build / "outside" / "darktable"
    make_inputs(options.shared.resolve(), folder)

    pocl = drivers.pocl()
    pocl.variables["POCL_EXTRA_BUILD_FLAGS"] = f"-I{KERNELS}"
    peers = [driver for driver in (pocl, drivers.intel(options)) if driver]
    runs = [Darktable(driver, folder) for driver in (drivers.runnel(options), *peers, None)]
    rows = {}
    if options.cold:
        rows["cold start and png export"] = [run.export_cold().process_s for run in runs]
    for kind in INPUTS:
        # The first round fills the caches. Rounds interleave the drivers, so that all see one load.
        rounds = [[run.export(kind) for run in runs] for _ in range(options.repeats + 1)][1:]
        for label, field in (("whole process", "process_s"), ("pixel pipeline", "pipeline_s")):
            rows[f"warm {kind}, {label}"] = [
                statistics.median(getattr(export, field) for export in exports)
                for exports in zip(*rounds)]

    print(f"{'seconds':28}" + "".join(f"{run.name:>9}" for run in runs))
    for label, times in rows.items():
        print(f"{label:28}" + "".join(f"{seconds:9.2f}" for seconds in times))
    passed = all([check(kind, runs[0], runs[1]) for kind in INPUTS])
    print(f"{'Passed' if passed else 'FAILED'}; the logs are in {folder}")
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
