"""Times the host's side of a launch on a GPU, beside Triton, CuPy, cuda.core and C++.

The queue is drained between batches, so that no launch waits for room in it.
"""

import ctypes
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import cupy
import kernellaunch as kl
import numpy as np
import torch
import triton
import triton.language as tl
from cuda import core
from timing import HERE, race, repeat

BATCH = 200
N = 64
Runner = Callable[[], object]


@triton.jit  # type: ignore[untyped-decorator]
def triton_axpy(a, x, y, out, n, size: tl.constexpr):  # type: ignore[no-untyped-def]
    i = tl.program_id(0) * size + tl.arange(0, size)
    tl.store(out + i, a * tl.load(x + i, i < n) + tl.load(y + i, i < n), i < n)


def build_cpp_loop(*tensors: torch.Tensor) -> Runner:
    with tempfile.TemporaryDirectory() as folder:
        library = Path(folder, "loop.so")
        command = ["nvcc", "-O2", "-arch=native", "-shared", "-Xcompiler=-fPIC"]
        subprocess.run([*command, HERE / "loop.cu", "-o", library], check=True)
        loop = ctypes.CDLL(str(library)).launchMany
    addresses = [ctypes.c_void_p(tensor.data_ptr()) for tensor in tensors]
    return lambda: loop(BATCH, *addresses, ctypes.c_longlong(N))


def build_runners(*tensors: torch.Tensor) -> dict[str, Runner]:
    """Scalars and configurations are made outside the loop, where that is faster."""
    source = (HERE / "axpy.cu").read_text()
    device = core.Device()
    device.set_current()
    options = core.ProgramOptions(arch=f"sm_{device.arch}")
    m = kl.compile(HERE / "axpy.mlir")
    names = {
        "m": m,
        "with_arrays": m.axpy[1, N],
        "configured": kl.compile(HERE / "axpy_pointers.mlir").axpy[1, N],
        "triton_axpy": triton_axpy,
        "raw": cupy.RawKernel(source, "axpy"),
        "launch": core.launch,
        "stream": device.default_stream,
        "config": core.LaunchConfig(grid=1, block=N),
        "kernel": core.Program(source, "c++", options)
        .compile("cubin")
        .get_kernel("axpy"),
        "a": np.float32(2),
        "n": np.int64(N),
    }
    for name, tensor in zip(("x", "y", "out"), tensors, strict=True):
        names[name] = tensor
        names[f"cupy_{name}"] = cupy.from_dlpack(tensor)
        names[f"{name}_at"] = tensor.data_ptr()
    statements = {
        "KernelLaunch, PyTorch tensors": f"m.axpy[1, {N}](2.0, x, y, out)",
        "KernelLaunch, PyTorch tensors, configured once": "with_arrays(2.0, x, y, out)",
        "KernelLaunch, CuPy arrays": f"m.axpy[1, {N}](2.0, cupy_x, cupy_y, cupy_out)",
        "KernelLaunch, bare addresses": f"configured(2.0, x_at, y_at, out_at, {N})",
        "Triton": f"triton_axpy[(1,)](2.0, x, y, out, {N}, {N})",
        "CuPy": f"raw((1,), ({N},), (a, cupy_x, cupy_y, cupy_out, n))",
        "cuda.core, PyTorch tensors": "launch(stream, config, kernel, a, x.data_ptr(), y.data_ptr(), out.data_ptr(), n)",
        "cuda.core, bare addresses": "launch(stream, config, kernel, a, x_at, y_at, out_at, n)",
    }
    return {"C++": build_cpp_loop(*tensors)} | {
        name: repeat(statement, BATCH, **names)
        for name, statement in statements.items()
    }


def main() -> None:
    x, y, out = (torch.ones(N, device="cuda") for _ in range(3))
    runners = build_runners(x, y, out)
    for name, run in runners.items():
        out.zero_()
        torch.cuda.synchronize()
        run()
        torch.cuda.synchronize()
        if out.tolist() != [3] * N:
            sys.exit(f"error: {name} computes the wrong values")
    times = race(runners, rounds=301, settle=torch.cuda.synchronize)
    print(f"| On {torch.cuda.get_device_name()} | One launch | Above C++ |")
    print("|---|---:|---:|")
    for name, seconds in times.items():
        cost, above = (1e6 * t / BATCH for t in (seconds, seconds - times["C++"]))
        print(f"| {name} | {cost:.2f} µs | {above:.2f} µs |")


if __name__ == "__main__":
    main()
