"""The commands by which we and our peers make the same kind of object."""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path

from harness import Tool, find_cuda

CHIP = "sm_90"
NVCC = ["nvcc", f"-arch={CHIP}", "-std=c++17", "-O3", "-fmad=false"]


@dataclass(frozen=True)
class Contest:
    """Tools that make the same kind of object. The first is ours."""

    title: str
    tools: list[Tool]


ROCDL_PASSES = (
    "convert-scf-to-cf,gpu.module("
    "convert-gpu-to-rocdl{chipset=gfx942 runtime=HIP},canonicalize,cse,"
    "reconcile-unrealized-casts),rocdl-attach-target{chip=gfx942 O=3},gpu-to-llvm,"
    "reconcile-unrealized-casts,gpu-module-to-binary"
)
# The NVVM pipeline includes these. Generated kernels do without, so AMD spares them.
VIEWS_AND_AFFINE = "expand-strided-metadata,lower-affine,"


def nvvm_pipeline(image_format: str) -> str:
    return (
        "--gpu-lower-to-nvvm-pipeline=cubin-chip=sm_90 cubin-features=+ptx80 "
        f"opt-level=3 cubin-format={image_format}"
    )


def find_contests(
    bin_dir: Path, llvm: Path, folder: Path, rocdl_passes: str
) -> list[Contest]:
    """Also points upstream at the toolkits, through the environment."""
    to_object = [
        [str(llvm / "mlir-translate"), "--mlir-to-llvmir"],
        [str(llvm / "llc"), "-filetype=obj", "-relocation-model=pic", "-o", "out.o"],
    ]

    def entrants(chip: str, embed: str, upstream: str) -> list[Tool]:
        options = [f"--target={chip}", f"--embed={embed}", "--no-cache", "-o", "out.o"]
        lower = [
            str(bin_dir / "kl-opt"),
            f"--kl-lower=target={chip} embed={embed} no-cache",
        ]
        return [
            Tool("kl-compile", [[str(bin_dir / "kl-compile"), "in.mlir", *options]]),
            Tool("kl-opt", [[*lower, "in.mlir"], *to_object]),
            Tool(
                "upstream", [[str(llvm / "mlir-opt"), "in.mlir", upstream], *to_object]
            ),
        ]

    contests = []
    if nvcc := shutil.which("nvcc"):
        cuda = os.environ.setdefault("CUDA_ROOT", str(find_cuda()))
        clang = [str(llvm / "clang++"), f"--cuda-path={cuda}", "--offload-arch=sm_90"]
        source = ["-O3", "-w", "-c", "in.cu", "-o", "out.o"]
        contests += [
            Contest("sm_90, PTX", entrants("sm_90", "ptx", nvvm_pipeline("isa"))),
            Contest(
                "sm_90, binary and PTX",
                [
                    *entrants("sm_90", "both", nvvm_pipeline("fatbin")),
                    Tool("nvcc", [[nvcc, "-arch=sm_90", *source]]),
                    Tool("clang", [[*clang, *source]]),
                ],
            ),
        ]
    else:
        print("Skipping NVIDIA: the kernels need the CUDA toolkit's libdevice.")

    if libraries := next(Path("/usr/lib").glob("*/amdgcn"), None):
        rocm = folder / "rocm"
        (rocm / "llvm").mkdir(parents=True)
        (rocm / "llvm" / "bin").symlink_to(llvm)
        (rocm / "amdgcn").symlink_to(libraries)
        os.environ.setdefault("ROCM_PATH", str(rocm))
    if "ROCM_PATH" in os.environ:
        upstream = f"--pass-pipeline=builtin.module({rocdl_passes})"
        contests.append(Contest("gfx942", entrants("gfx942", "binary", upstream)))
    else:
        print("Skipping AMD: the kernels need ROCm's device libraries.")
    return contests
