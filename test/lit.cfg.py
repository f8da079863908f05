# ruff: noqa: F821
# lit defines `config` and `lit_config`.

import os
import platform
import shutil
import sys
from pathlib import Path

import lit.formats

config.name = "KernelLaunch"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = str(Path(__file__).parent)
config.test_exec_root = lit_config.params.get("output", f"{config.kl_build_dir}/test")
config.kl_bin_dir = lit_config.params.get("bin", config.kl_bin_dir)


def find_cuda():
    for variable in ("CUDA_ROOT", "CUDA_HOME", "CUDA_PATH"):
        if os.environ.get(variable):
            return Path(os.environ[variable])
    ptxas = shutil.which("ptxas")
    return Path(ptxas).resolve().parents[1] if ptxas else Path("/usr/local/cuda")


cuda = find_cuda()
rocm = Path(os.environ.get("ROCM_PATH") or "/usr")
hip_runtime = next(
    (
        path
        for folder in ("lib", "lib/*")
        for path in rocm.glob(f"{folder}/libamdhip64.so")
    ),
    "",
)
# `make test` puts here the optional tools that Debian lacks.
extras = Path(config.kl_build_dir) / "extras"
lib = Path(config.kl_bin_dir).resolve().parent / "lib"

path = os.pathsep.join(
    [
        config.kl_bin_dir,
        config.llvm_bin_dir,
        str(cuda / "bin"),
        os.environ["PATH"],
        str(extras / "bin"),
    ]
)
config.environment.update(
    PATH=path, CUDA_ROOT=str(cuda), ROCM_PATH=str(rocm), PYTHONDONTWRITEBYTECODE="1"
)

# Tests share a cache, which starts empty.
cache = Path(config.test_exec_root).resolve() / "cache"
shutil.rmtree(cache, ignore_errors=True)
config.environment["XDG_CACHE_HOME"] = str(cache)

features = {
    "cuda": (cuda / "bin/nvcc").exists() and (cuda / "lib64/libcudart.so").exists(),
    "cuobjdump": shutil.which("cuobjdump", path=path),
    "gdb": shutil.which("gdb", path=path),
    "rocm-device-libs": any(rocm.glob("amdgcn/bitcode"))
    or any(rocm.glob("lib/*/amdgcn/bitcode")),
    "hip-headers": (rocm / "include/hip/hip_runtime.h").exists(),
    "hip-runtime": hip_runtime,
    "no-gpu": not Path("/dev/nvidiactl").exists() and not Path("/dev/kfd").exists(),
}
config.available_features.update(name for name, found in features.items() if found)
if missing := [name for name, found in features.items() if not found]:
    lit_config.note(f"skipping tests that need: {', '.join(missing)}")

simulator = f"-L{lib} -Wl,-rpath,{lib} -lKLSimulator"
if runtime := config.sanitizer_runtime:
    config.available_features.add("sanitizer")
    # It must come first among a program's libraries.
    keep = f"-Xlinker --no-as-needed -Xlinker {runtime}"
    simulator = f"{keep} -Wl,-rpath,{Path(runtime).parent} {simulator}"

config.substitutions += [
    ("%python", sys.executable),
    ("%cuda", str(cuda)),
    ("%rocm", str(rocm)),
    ("%cudart", f"-L{cuda}/lib64 -Wl,-rpath,{cuda}/lib64 -lcudart"),
    ("%hip_runtime", str(hip_runtime)),
    ("%simulator", simulator),
    ("%no_toolkit", "env CUDA_ROOT=/nonexistent ROCM_PATH=/nonexistent"),
    # Unlike `not`, accepts status 1 alone. Both streams go to standard output.
    ("%fails", """sh -c '"$@" 2>&1; test $? -eq 1' fails"""),
    ("%each_fails", f"{sys.executable} {config.test_source_root}/Inputs/each_fails.py"),
    ("%host_arch", platform.machine()),
    ("%kl_lib", str(lib)),
    ("%llvm_lib", config.llvm_lib_dir),
    ("%examples", str(Path(__file__).parents[1] / "examples")),
]
# One name begins another, so the longer must be replaced first.
config.substitutions.sort(key=lambda pair: -len(pair[0]))
