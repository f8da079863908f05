"""Times one kernel on one tool, and prints the seconds from launch to wait."""

import ctypes
import importlib
import math
import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# By name, so that mypy needs none of the benchmark's packages.
np = importlib.import_module("numpy")
# Numba's simulator swaps this global while a kernel runs.
cuda: Any = importlib.import_module("numba.cuda") if "numba" in sys.argv else None

Array = Any
# One function launches and waits, and the other fetches the output.
Prepared = tuple[Callable[[], None], Callable[[], Array]]


@dataclass(frozen=True)
class Problem:
    kernel: str
    n: int
    grid: tuple[int, int]
    block: tuple[int, int]
    x: Array
    y: Array
    expected: Array


def pose(kernel: str, n: int) -> Problem:
    """Inputs are small integers, so every order of summing is exact."""
    count = {"matmul": n * n, "stencil": (n + 2) ** 2}.get(kernel, n)
    x, y = np.random.default_rng(1).integers(1, 9, (2, count)).astype(np.float32)
    if kernel == "axpy":
        return Problem(kernel, n, (n // 256, 1), (256, 1), x, y, 2 * x + y)
    if kernel == "reduction":
        sums = x.reshape(-1, 256).sum(axis=1)
        return Problem(kernel, n, (n // 256, 1), (256, 1), x, y, sums)
    if kernel == "matmul":
        result = x.reshape(n, n) @ y.reshape(n, n)
    else:
        a = x.reshape(n + 2, n + 2)
        result = a[1:-1, 1:-1] + a[:-2, 1:-1] + a[2:, 1:-1] + a[1:-1, :-2] + a[1:-1, 2:]
    return Problem(kernel, n, (n // 16, n // 16), (16, 16), x, y, result.ravel())


class Dim3(ctypes.Structure):
    _fields_ = tuple((axis, ctypes.c_uint) for axis in "xyz")


def prepare_ours(problem: Problem, path: str) -> Prepared:
    library = ctypes.CDLL(path)
    pointer, size = ctypes.c_void_p, ctypes.c_size_t
    inferred_direction = 4

    def call(name: str, *arguments: object) -> None:
        if status := library[name](*arguments):
            sys.exit(f"{name} gave {status}")

    out = np.zeros_like(problem.expected)
    values: list[Any] = []
    for array in (problem.x, problem.y, out):
        device, length = pointer(), size(array.nbytes)
        call("cudaMalloc", ctypes.byref(device), length)
        call("cudaMemcpy", device, array.ctypes, length, inferred_direction)
        values += [device, size(array.size)]
    values.append(size(problem.n))
    kernel = library[problem.kernel]
    shape = Dim3(*problem.grid, 1), Dim3(*problem.block, 1)

    def launch() -> None:
        arguments = (pointer * len(values))(*map(ctypes.addressof, values))
        call("cudaLaunchKernel", kernel, *shape, arguments, size(0), None)
        call("cudaDeviceSynchronize")

    def fetch() -> Array:
        call("cudaMemcpy", out.ctypes, device, length, inferred_direction)
        return out

    return launch, fetch


def prepare_opencl(problem: Problem, platform_name: str) -> Prepared:
    cl = importlib.import_module("pyopencl")
    [platform] = [p for p in cl.get_platforms() if p.name == platform_name]
    context = cl.Context(platform.get_devices()[:1])
    queue = cl.CommandQueue(context)
    source = Path(__file__).with_name("kernels.cl").read_text()
    kernel = cl.Kernel(cl.Program(context, source).build(), problem.kernel)
    out = np.zeros_like(problem.expected)
    buffers = [
        cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=array)
        for array in (problem.x, problem.y, out)
    ]
    kernel.set_args(*buffers, np.uint64(problem.n))
    threads = tuple(map(math.prod, zip(problem.grid, problem.block, strict=True)))

    def launch() -> None:
        cl.enqueue_nd_range_kernel(queue, kernel, threads, problem.block)
        queue.finish()

    def fetch() -> Array:
        cl.enqueue_copy(queue, out, buffers[-1])
        return out

    return launch, fetch


def axpy(x: Array, y: Array, out: Array, n: int) -> None:
    i = cuda.grid(1)
    if i < n:
        out[i] = 2 * x[i] + y[i]


def stencil(x: Array, y: Array, out: Array, n: int) -> None:
    column, row = cuda.grid(2)
    pitch = n + 2
    i = (row + 1) * pitch + column + 1
    out[row * n + column] = x[i] + x[i - pitch] + x[i + pitch] + x[i - 1] + x[i + 1]


def matmul(x: Array, y: Array, out: Array, n: int) -> None:
    left = cuda.shared.array((16, 16), np.float32)
    right = cuda.shared.array((16, 16), np.float32)
    tx, ty = cuda.threadIdx.x, cuda.threadIdx.y
    column, row = cuda.grid(2)
    total = 0.0
    for start in range(0, n, 16):
        left[ty, tx] = x[row * n + start + tx]
        right[ty, tx] = y[(start + ty) * n + column]
        cuda.syncthreads()
        for k in range(16):
            total += left[ty, k] * right[k, tx]
        cuda.syncthreads()
    out[row * n + column] = total


def reduction(x: Array, y: Array, out: Array, n: int) -> None:
    """Numba's simulator has no shuffles."""
    sums = cuda.shared.array(256, np.float32)
    thread = cuda.threadIdx.x
    sums[thread] = x[cuda.grid(1)]
    for step in range(8):
        cuda.syncthreads()
        if thread < 128 >> step:
            sums[thread] += sums[thread + (128 >> step)]
    if thread == 0:
        out[cuda.blockIdx.x] = sums[0]


def prepare_numba(problem: Problem, _: str) -> Prepared:
    kernel = cuda.jit(globals()[problem.kernel])
    out = np.zeros_like(problem.expected)
    arrays = [cuda.to_device(array) for array in (problem.x, problem.y, out)]

    def launch() -> None:
        kernel[problem.grid, problem.block](*arrays, problem.n)
        cuda.synchronize()

    return launch, arrays[-1].copy_to_host


def main() -> None:
    kind, which, kernel, n, budget = sys.argv[1:]
    problem = pose(kernel, int(n))
    prepare = {"ours": prepare_ours, "opencl": prepare_opencl, "numba": prepare_numba}
    launch, fetch = prepare[kind](problem, which)
    launch()
    runs: list[float] = []
    while len(runs) < 101 and (not runs or sum(runs) < float(budget)):
        start = time.perf_counter()
        launch()
        runs.append(time.perf_counter() - start)
    if not np.array_equal(fetch(), problem.expected):
        sys.exit("the result is wrong")
    print(statistics.median(runs))


if __name__ == "__main__":
    main()
