"""Times a warm `kl.compile` of one small kernel to an sm_90 binary, beside NVRTC."""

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


def rename(source: str) -> str:
    """So that the driver's cache cannot answer for NVRTC."""
    return source.replace("axpy", f"axpy_{uuid.uuid4().hex}")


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


def main() -> None:
    ptxas = shutil.which("ptxas")
    if not ptxas:
        print("Skipped the comparison with NVRTC, for want of the CUDA toolkit.")
        return
    nvrtc = ctypes.CDLL(str(Path(ptxas).resolve().parents[1] / "lib64/libnvrtc.so"))
    ir, cuda = (HERE / "axpy.mlir").read_text(), (HERE / "axpy.cu").read_text()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CACHE_HOME"] = folder
        compiled = kl.compile(ir, "sm_90", device="gpu")
        if not compiled.axpy.registers:
            sys.exit("error: kl.compile made no binary")
        Path(folder, "k.ptx").write_text(compiled.ptx())
        assemble = [ptxas, "-arch=sm_90", f"{folder}/k.ptx", "-o", f"{folder}/k.cubin"]
        times = race(
            {
                "NVRTC": lambda: compile_with_nvrtc(nvrtc, rename(cuda)),
                "`kl.compile`, `cache=False`": lambda: kl.compile(
                    ir, "sm_90", device="gpu", cache=False
                ),
                "ptxas alone, which that runs": lambda: subprocess.check_call(assemble),
                "`kl.compile`, from its cache": lambda: kl.compile(
                    ir, "sm_90", device="gpu"
                ),
            },
            rounds=41,
        )
    print("| One kernel to an sm_90 binary | Time | NVRTC's over it |\n|---|---:|---:|")
    for name, seconds in times.items():
        print(f"| {name} | {1e3 * seconds:.1f} ms | {times['NVRTC'] / seconds:.1f}x |")


if __name__ == "__main__":
    main()
