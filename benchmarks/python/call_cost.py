"""Times a launch into a runtime that returns at once, beside apache-tvm-ffi.

Its function returns at once too, and checks nothing of its arguments.
"""

import importlib.util
import os
import subprocess
import tempfile
from pathlib import Path

import kernellaunch as kl
import numpy as np
import tvm_ffi
from timing import HERE, race, repeat

RUNTIME = HERE.parents[1] / "python/tests/programs/instant_runtime.c"
CALLS = 2000


def main() -> None:
    arrays = {"NumPy": list(np.ones((3, 64), np.float32))}
    if importlib.util.find_spec("torch"):
        arrays["PyTorch"] = list(importlib.import_module("torch").ones(3, 64))

    with tempfile.TemporaryDirectory() as root:
        runtime, peer = Path(root, "lib/libcudart.so"), Path(root, "peer.so")
        runtime.parent.mkdir()
        build = ["cc", "-O2", "-shared", "-fPIC", "-xc", "-", "-o"]
        subprocess.run([*build, runtime], input=RUNTIME.read_bytes(), check=True)
        nothing = b"int __tvm_ffi_axpy(void) { return 0; }"
        subprocess.run([*build, peer], input=nothing, check=True)
        os.environ["CUDA_ROOT"] = root
        m = kl.compile(HERE / "axpy.mlir", "sm_90", device="gpu", cache=False)
        names = {"m": m, "launch": m.axpy[1, 64]}
        names["theirs"] = tvm_ffi.load_module(str(peer)).axpy

        callees = ("m.axpy[1, 64]", "launch", "theirs")
        print("| Arrays | `m.axpy[1, 64](...)` | Configured once | tvm-ffi | Ratio |")
        print("|---|---:|---:|---:|---:|")
        for framework, (x, y, out) in arrays.items():
            names.update(x=x, y=y, out=out)
            runners = {
                callee: repeat(f"{callee}(2.0, x, y, out)", CALLS, **names)
                for callee in callees
            }
            whole, bound, theirs = (
                1e9 * t / CALLS for t in race(runners, 301).values()
            )
            print(
                f"| {framework} | {whole:.0f} ns | {bound:.0f} ns | {theirs:.0f} ns "
                f"| {theirs / whole:.1f}x |"
            )


if __name__ == "__main__":
    main()
