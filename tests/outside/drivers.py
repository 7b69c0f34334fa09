"""The OpenCL drivers that the outside tests compare, and how to run a program on one of them."""

import argparse
import dataclasses
import os
import pathlib
import shutil
import sys

ROOT = pathlib.Path(__file__).resolve().parents[2]
POCL_ICD = pathlib.Path("/etc/OpenCL/vendors/pocl.icd")
SKIPPED = 77


@dataclasses.dataclass
class Driver:
    name: str
    variables: dict
    cache_variable: str = ""

    def environment(self, cache):
        """The environment in which the loader sees only this driver, with its cache at `cache`."""
        cached = {self.cache_variable: str(cache)} if self.cache_variable else {}
        return {**os.environ, **self.variables, **cached}


def argument_parser(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--build", type=lambda path: pathlib.Path(path).resolve(),
                        default=ROOT / "build", help="the folder that holds librunnel-icd.so")
    parser.add_argument("--device", default="cpu", help="Runnel's device")
    parser.add_argument("--intel", type=pathlib.Path, metavar="PREFIX",
                        help="where Intel's runtime is, if not in the build folder")
    return parser


def skip(reason):
    print(f"SKIPPED: {reason}")
    sys.exit(SKIPPED)


def need_program(name, package):
    if not shutil.which(name):
        skip(f"{name} is missing; it is in Debian's {package} package")


def runnel(options):
    library = options.build / "librunnel-icd.so"
    if not library.exists():
        sys.exit(f"{library} is missing: run make")
    variables = {"OCL_ICD_VENDORS": str(library), "RUNNEL_OPENCL_DEVICES": options.device}
    return Driver("Runnel", variables, "RUNNEL_CACHE_DIR")


def pocl():
    if not POCL_ICD.exists():
        skip("PoCL is missing; it is in Debian's pocl-opencl-icd package")
    return Driver("PoCL", {"OCL_ICD_VENDORS": str(POCL_ICD)}, "POCL_CACHE_DIR")


def intel(options):
    """Intel's CPU runtime, or None."""
    prefix = options.intel or options.build / "intel-opencl"
    library = prefix / "lib/intel-ocl-cpu/libintelocl.so"
    if not library.exists():
        print(f"SKIPPED: Intel's runtime is not in {prefix}; run scripts/install-intel-opencl")
        return None
    return Driver("Intel", {"OCL_ICD_VENDORS": str(library),
                            "LD_PRELOAD": str(prefix / "lib/libstdc++.so.6")})
