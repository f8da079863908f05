"""Times a warm `kl.compile` of a small kernel to an sm_90 binary, beside NVRTC."""

import ctypes
import os
import shutil
import subprocess
import sys
import tempfile
import uuid
from pathlib import Path

import kernellaunch as kl
from timing import HERE, race


def rename(source: str, name: str) -> str:
    """So that the driver's cache cannot answer for NVRTC."""
    return source.replace(name, f"{name}_{uuid.uuid4().hex}")


def compile_with_nvrtc(nvrtc: ctypes.CDLL, source: str) -> None:
    program, size = ctypes.c_void_p(), ctypes.c_size_t()
    options = (ctypes.c_char_p * 1)(b"--gpu-architecture=sm_90")
    nvrtc.nvrtcCreateProgram(
        ctypes.byref(program), source.encode(), None, 0, None, None
    )
    nvrtc.nvrtcCompileProgram(program, len(options), options)
    nvrtc.nvrtcGetCUBINSize(program, ctypes.byref(size))
    nvrtc.nvrtcDestroyProgram(ctypes.byref(program))
    if size.value == 0:
        sys.exit("error: NVRTC made no binary")


def time_kernel(name: str, nvrtc: ctypes.CDLL, ptxas: str, folder: str) -> str:
    """One row of the table."""
    ir, cuda = (HERE / f"{name}.mlir").read_text(), (HERE / f"{name}.cu").read_text()
    compiled = kl.compile(ir, "sm_90", device="gpu")
    if not compiled.kernels[name].registers:
        sys.exit("error: kl.compile made no binary")
    Path(folder, "k.ptx").write_text(compiled.ptx())
    assemble = [ptxas, "-arch=sm_90", f"{folder}/k.ptx", "-o", f"{folder}/k.cubin"]
    theirs, *others = race(
        {
            "NVRTC": lambda: compile_with_nvrtc(nvrtc, rename(cuda, name)),
            "new": lambda: kl.compile(ir, "sm_90", device="gpu", cache=False),
            "cached": lambda: kl.compile(ir, "sm_90", device="gpu"),
            "ptxas": lambda: subprocess.check_call(assemble),
        },
        rounds=41,
    ).values()
    cells = [f"{1e3 * seconds:.1f} ms, {theirs / seconds:.1f}x" for seconds in others]
    return f"| {name} | {1e3 * theirs:.1f} ms | {' | '.join(cells)} |"


def main() -> None:
    ptxas = shutil.which("ptxas")
    if not ptxas:
        print("Skipped the comparison with NVRTC, for want of the CUDA toolkit.")
        return
    nvrtc = ctypes.CDLL(str(Path(ptxas).resolve().parents[1] / "lib64/libnvrtc.so"))
    print("| Kernel | NVRTC | `cache=False` | From the cache | A plain run of ptxas |")
    print("|---|---:|---:|---:|---:|")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CACHE_HOME"] = folder
        for name in ("axpy", "softplus"):
            print(time_kernel(name, nvrtc, ptxas, folder))


if __name__ == "__main__":
    main()
