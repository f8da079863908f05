"""Times a warm `kl.compile` of one small kernel to an sm_90 binary, beside NVRTC.

Each round names the kernel anew, so that no cache can answer.
"""

import ctypes
import shutil
import sys
import uuid
from pathlib import Path

import kernellaunch as kl
from timing import HERE, race


def rename(source: str) -> str:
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
    if not kl.compile(ir, "sm_90", device="gpu").axpy.registers:
        sys.exit("error: kl.compile made no binary")
    ours, theirs = race(
        {
            "ours": lambda: kl.compile(rename(ir), "sm_90", device="gpu"),
            "theirs": lambda: compile_with_nvrtc(nvrtc, rename(cuda)),
        },
        rounds=41,
    ).values()
    print("| `kl.compile` | NVRTC | Ratio |\n|---:|---:|---:|")
    print(f"| {1e3 * ours:.1f} ms | {1e3 * theirs:.1f} ms | {theirs / ours:.1f}x |")


if __name__ == "__main__":
    main()
