#!/usr/bin/env python3
"""Links the packed tests against the CUDA runtime and runs them on this GPU."""

from __future__ import annotations

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from execution_test import DEFAULT_GPUS, Directives, check

TESTS = Path(__file__).resolve().parent / "tests"

# Declares what it calls, so that it needs no CUDA header.
PROBE = r"""
#include <stdio.h>
int cudaDeviceGetAttribute(int *, int, int);
const char *cudaGetErrorString(int);
enum { MAJOR = 75, MINOR = 76 };
int main(void) {
  int major = 0, minor = 0;
  int status = cudaDeviceGetAttribute(&major, MAJOR, 0);
  if (status == 0)
    status = cudaDeviceGetAttribute(&minor, MINOR, 0);
  if (status == 0)
    printf("%d", 10 * major + minor);
  else
    printf("%s (error %d)", cudaGetErrorString(status), status);
  return status != 0;
}
"""


class LinkError(Exception):
    pass


@dataclass
class Toolkit:
    nvcc: Path
    libraries: Path

    @staticmethod
    def find() -> Toolkit | None:
        named = map(os.environ.get, ("CUDA_ROOT", "CUDA_HOME", "CUDA_PATH"))
        roots = [Path(root) for root in named if root]
        if not roots:
            nvcc = shutil.which("nvcc")
            roots = [Path(nvcc).resolve().parents[1]] if nvcc else []
            roots.append(Path("/usr/local/cuda"))
        for root in roots:
            for folder in ("lib64", "lib", "lib/*-linux-gnu"):
                for runtime in root.glob(f"{folder}/libcudart.so"):
                    return Toolkit(root / "bin/nvcc", runtime.parent)
        return None

    def link(
        self, inputs: list[Path], output: Path, sm: int | None = None, rdc: bool = False
    ) -> None:
        if any(".cu" in path.suffixes for path in inputs):
            command = [str(self.nvcc), "--cudart=shared"]
            command += [f"-arch=sm_{sm}"] if sm else []
            command += ["-rdc=true"] if rdc else []
        else:
            command = [os.environ.get("CC", "cc")]
        command += [*map(str, inputs), "-o", str(output), f"-L{self.libraries}"]
        command += ["-Xlinker", f"-rpath={self.libraries}", "-lcudart", "-lm"]
        try:
            linked = subprocess.run(
                command, capture_output=True, text=True, check=False
            )
        except OSError as error:
            raise LinkError(f"cannot run {command[0]}: {error.strerror}") from error
        if linked.returncode != 0:
            raise LinkError(f"{' '.join(command)}\n{linked.stderr}")


def find_capability(toolkit: Toolkit, work: Path) -> int:
    """The first GPU's compute capability, as in 90 for sm_90."""
    source, probe = work / "probe.c", work / "probe"
    source.write_text(PROBE)
    try:
        toolkit.link([source], probe)
    except LinkError as error:
        sys.exit(f"error: cannot link against the CUDA runtime: {error}")
    answer = subprocess.run([str(probe)], capture_output=True, text=True, check=False)
    if answer.returncode != 0:
        sys.exit(
            "error: no usable NVIDIA GPU or driver, so no test ran: "
            f"{answer.stdout}{answer.stderr}"
        )
    return int(answer.stdout)


def can_run(gpus: tuple[str, ...], sm: int) -> bool:
    """A binary serves later chips of its major version, unless it is an `a` form.

    PTX serves future ones.
    """
    for gpu in gpus:
        built = int(gpu[len("sm_") :].rstrip("af"))
        if gpu.endswith("a") and built != sm:
            continue
        if built <= sm and (built // 10 == sm // 10 or gpu == DEFAULT_GPUS[-1]):
            return True
    return False


def run_test(
    name: str, toolkit: Toolkit, sm: int | None, work: Path, timeout: float
) -> tuple[str, str]:
    """The verdict and its reason. Without `sm`, linking is the whole test."""
    record = json.loads((TESTS / f"{name}.json").read_text())
    expected = Directives(**record["expected"])
    if sm is not None and not can_run(expected.gpus, sm):
        return "skipped", f"needs one of {', '.join(expected.gpus)}"
    inputs = [TESTS / f"{name}.o", *TESTS.glob(f"{name}.cu*")]
    program = work / "tests" / name
    program.parent.mkdir(parents=True, exist_ok=True)
    try:
        toolkit.link(inputs, program, sm, record["relocatable"])
    except LinkError as error:
        return "failed", str(error)
    problem = None if sm is None else check([str(program)], expected, timeout)
    return ("failed", problem) if problem else ("passed", "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("filter", nargs="?", default="", help="part of a test's name")
    parser.add_argument("--link-only", action="store_true", help="needs no GPU")
    parser.add_argument("--timeout", type=float, default=120, help="seconds per test")
    # Each process takes some hundreds of megabytes of the GPU's memory.
    parser.add_argument("-j", "--jobs", type=int, default=min(os.cpu_count() or 1, 8))
    options = parser.parse_args()

    paths = TESTS.rglob("*.json")
    names = [str(path.relative_to(TESTS).with_suffix("")) for path in paths]
    names = sorted(name for name in names if options.filter in name)
    if not names:
        sys.exit(f"error: no test in {TESTS} matches '{options.filter}'")
    toolkit = Toolkit.find()
    if not toolkit:
        sys.exit("error: found no libcudart.so; set CUDA_ROOT to the CUDA toolkit")
    counts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as work:
        sm = None if options.link_only else find_capability(toolkit, Path(work))
        action = "Linking, but not running," if sm is None else f"Running on sm_{sm}:"
        print(f"{action} {len(names)} tests", flush=True)
        with ThreadPoolExecutor(options.jobs) as pool:
            results = pool.map(
                lambda name: run_test(name, toolkit, sm, Path(work), options.timeout),
                names,
            )
            for name, (verdict, reason) in zip(names, results):
                counts[verdict] += 1
                print(f"{verdict}: {name}", flush=True)
                for line in reason.splitlines():
                    print(f"    {line}")
    print(", ".join(f"{counts[v]} {v}" for v in ("passed", "failed", "skipped")))
    if counts["failed"] or not counts["passed"]:
        sys.exit(1)


if __name__ == "__main__":
    main()
