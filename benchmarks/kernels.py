"""Generates the same set of distinct kernels in upstream MLIR and in CUDA C++.

Each kernel has a host launcher. The MLIR uses no `kl` op, so that upstream's
pipelines take the very file that `kl-compile` does.
"""

import random
from dataclasses import dataclass
from enum import Enum

THREADS = 256


class Shape(Enum):
    """What a kernel does with the value that its steps compute."""

    MAP = "map"
    ROW_SUM = "row_sum"
    WARP_SUM = "warp_sum"
    STENCIL = "stencil"


@dataclass(frozen=True)
class Step:
    """One operation on the running value, with a constant if it takes one."""

    mlir: str
    cuda: str
    constant: float = 0.0


@dataclass(frozen=True)
class Kernel:
    name: str
    shape: Shape
    steps: tuple[Step, ...]


_BINARY = [
    ("arith.addf", "v + {c}f"),
    ("arith.mulf", "v * {c}f"),
    ("arith.subf", "v - {c}f"),
    ("arith.maxnumf", "fmaxf(v, {c}f)"),
]
_UNARY = [("math.exp", "expf(v)"), ("math.absf", "fabsf(v)"), ("math.tanh", "tanhf(v)")]


def generate(count: int, seed: int) -> list[Kernel]:
    rng = random.Random(seed)

    def step() -> Step:
        if rng.random() < 0.15:
            return Step(*rng.choice(_UNARY))
        return Step(*rng.choice(_BINARY), round(rng.uniform(0.5, 4), 3))

    shapes = list(Shape)
    return [
        Kernel(
            f"k{index}",
            shapes[index % len(shapes)],
            tuple(step() for _ in range(rng.randint(3, 8))),
        )
        for index in range(count)
    ]


def _mlir_steps(kernel: Kernel) -> str:
    """From `%v0` to `%value`."""
    lines = []
    for index, step in enumerate(kernel.steps):
        result = "%value" if index + 1 == len(kernel.steps) else f"%v{index + 1}"
        operands = f"%v{index}"
        if step.constant:
            lines.append(f"%k{index} = arith.constant {step.constant} : f32")
            operands += f", %k{index}"
        lines.append(f"{result} = {step.mlir} {operands} : f32")
    return "\n".join(lines)


_TILE = f"memref<{THREADS}xf32, #gpu.address_space<workgroup>>"

_MLIR_BODIES = {
    Shape.MAP: """
%inside = arith.cmpi ult, %i, %n : index
scf.if %inside {
  %v0 = memref.load %x[%i] : memref<?xf32>
  STEPS
  memref.store %value, %y[%i] : memref<?xf32>
}""",
    Shape.ROW_SUM: """
%zero = arith.constant 0.0 : f32
%threads = gpu.block_dim x
%sum = scf.for %j = %thread to %n step %threads iter_args(%s = %zero) -> f32 {
  %v0 = memref.load %x[%j] : memref<?xf32>
  STEPS
  %next = arith.addf %s, %value : f32
  scf.yield %next : f32
}
memref.store %sum, %y[%i] : memref<?xf32>""",
    Shape.WARP_SUM: """
%v0 = memref.load %x[%i] : memref<?xf32>
STEPS
%width = arith.constant 32 : i32
%s32 = arith.addf %value, %v0 : f32
"""
    + "".join(
        f"""%d{d} = arith.constant {d} : i32
%o{d}, %ok{d} = gpu.shuffle xor %s{2 * d}, %d{d}, %width : f32
%s{d} = arith.addf %s{2 * d}, %o{d} : f32
"""
        for d in (16, 8, 4, 2, 1)
    )
    + "memref.store %s1, %y[%i] : memref<?xf32>",
    Shape.STENCIL: f"""
%v0 = memref.load %x[%i] : memref<?xf32>
STEPS
memref.store %value, %tile[%thread] : {_TILE}
gpu.barrier
%c1 = arith.constant 1 : index
%neighbour = arith.xori %thread, %c1 : index
%other = memref.load %tile[%neighbour] : {_TILE}
%both = arith.addf %value, %other : f32
memref.store %both, %y[%i] : memref<?xf32>""",
}

_MLIR_ARGUMENTS = "%x: memref<?xf32>, %y: memref<?xf32>, %n: index"


def _mlir_kernel(kernel: Kernel) -> str:
    shared = f"workgroup(%tile: {_TILE})" if kernel.shape is Shape.STENCIL else ""
    return f"""
gpu.func @{kernel.name}({_MLIR_ARGUMENTS}) {shared} kernel {{
%thread = gpu.thread_id x
%block = gpu.block_id x
%size = gpu.block_dim x
%first = arith.muli %block, %size : index
%i = arith.addi %first, %thread : index
{_MLIR_BODIES[kernel.shape].replace("STEPS", _mlir_steps(kernel))}
gpu.return
}}"""


def _mlir_launcher(kernel: Kernel) -> str:
    return f"""
func.func @launch_{kernel.name}({_MLIR_ARGUMENTS}) {{
%c1 = arith.constant 1 : index
%threads = arith.constant {THREADS} : index
%blocks = arith.divui %n, %threads : index
gpu.launch_func @kernels::@{kernel.name}
    blocks in (%blocks, %c1, %c1) threads in (%threads, %c1, %c1)
    args(%x : memref<?xf32>, %y : memref<?xf32>, %n : index)
return
}}"""


def to_mlir(kernels: list[Kernel]) -> str:
    device = "".join(map(_mlir_kernel, kernels))
    host = "".join(map(_mlir_launcher, kernels))
    return (
        "module attributes {gpu.container_module} {\n"
        f"gpu.module @kernels {{{device}\n}}{host}\n}}\n"
    )


_CUDA_BODIES = {
    Shape.MAP: "if (i < n) { float v = x[i]; STEPS y[i] = v; }",
    Shape.ROW_SUM: """float sum = 0;
for (size_t j = threadIdx.x; j < n; j += blockDim.x) {
  float v = x[j]; STEPS sum += v;
}
y[i] = sum;""",
    Shape.WARP_SUM: """float v = x[i]; STEPS v += x[i];
for (int d = 16; d > 0; d /= 2) v += __shfl_xor_sync(~0u, v, d);
y[i] = v;""",
    Shape.STENCIL: f"""__shared__ float tile[{THREADS}];
float v = x[i]; STEPS tile[threadIdx.x] = v;
__syncthreads();
y[i] = v + tile[threadIdx.x ^ 1];""",
}


def _cuda_kernel(kernel: Kernel) -> str:
    steps = " ".join(f"v = {s.cuda.format(c=s.constant)};" for s in kernel.steps)
    return f"""
__global__ void {kernel.name}(float *x, float *y, size_t n) {{
size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
{_CUDA_BODIES[kernel.shape].replace("STEPS", steps)}
}}
void launch_{kernel.name}(float *x, float *y, size_t n) {{
{kernel.name}<<<n / {THREADS}, {THREADS}>>>(x, y, n);
cudaStreamSynchronize(0);
}}
"""


def to_cuda(kernels: list[Kernel]) -> str:
    return "".join(map(_cuda_kernel, kernels))
