"""Packs the Python package, its tests and its benchmarks for a GPU machine.

That machine needs pytest, PyTorch and the CUDA toolkit, but no LLVM and no network. It
may have another Python: the extension module is small, and is compiled there.
"""

from __future__ import annotations

import argparse
import importlib.util
import shutil
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
RUN = """#!/bin/sh
# Usage: run [test] [bench]
set -e
cd "$(dirname "$0")"
export PYTHONPATH="$PWD" XLA_PYTHON_CLIENT_PREALLOCATE=false
test -e /dev/nvidiactl || { echo "error: there is no NVIDIA GPU here" >&2; exit 1; }
headers=$(python3 -c "import sysconfig; print(sysconfig.get_path('include'))")
(cd native && printf '%s\\n' ./*.cpp | xargs -P0 -n1 c++ -std=c++20 -O2 -DNDEBUG -fPIC \\
  -fvisibility=hidden -I../include -I../kernellaunch/include -I"$headers" -c)
c++ -shared native/*.o -o kernellaunch/_native.so -Lkernellaunch -lKernelLaunch \\
  -Wl,-rpath,'$ORIGIN' -Wl,--version-script=native/Exports.map
status=0
for task in ${*:-test}; do
  case $task in
    test) python3 -m pytest -q --tb=short tests -k 'not leaks and not beside' ;;
    bench) python3 benchmarks/gpu_launch.py && python3 benchmarks/compile_latency.py ;;
    *) echo "error: the tasks are test and bench" >&2 && false ;;
  esac || status=1
done
exit $status
"""


def find_headers(package: str) -> Path:
    spec = importlib.util.find_spec(package)
    if not spec or not spec.origin:
        raise SystemExit(f"error: {package} is not installed; run `make python`")
    return Path(spec.origin).parent / "include"


def stage(build: Path, folder: Path) -> None:
    copies = {
        ROOT / "python/kernellaunch": "kernellaunch",
        ROOT / "python/native": "native",
        ROOT / "python/tests": "tests",
        ROOT / "benchmarks/python": "benchmarks",
        find_headers("pybind11") / "pybind11": "include/pybind11",
        find_headers("tvm_ffi") / "dlpack": "include/dlpack",
    }
    # The builders' tests need the checkout and other MLIR bindings, but no GPU.
    unwanted = shutil.ignore_patterns("__pycache__", "test_ops.py", "test_tutorial.py")
    for source, name in copies.items():
        shutil.copytree(source, folder / name, ignore=unwanted)
    install = ["--component", "python", "--strip", "--prefix", str(folder)]
    subprocess.run(["cmake", "--install", build, *install], check=True)
    for module in folder.glob("kernellaunch/_native*.so"):
        module.unlink()
    (folder / "run").write_text(RUN)
    (folder / "run").chmod(0o755)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--output", type=Path, required=True, help="a .tar.xz")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        stage(options.build, Path(work, "gpu-python"))
        command = ["tar", "-I", "xz -3 -T0", "-C", work, "-cf", options.output]
        subprocess.run([*command, "gpu-python"], check=True)
    print(f"{options.output}: {options.output.stat().st_size / 1e6:.3g} MB")


if __name__ == "__main__":
    main()
