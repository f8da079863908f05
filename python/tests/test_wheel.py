"""The wheel, in a clean environment outside the checkout. `make test` builds it."""

import os
import subprocess
import sys
import venv
from importlib.metadata import version
from pathlib import Path

import pytest
from support import PROGRAMS

pytestmark = pytest.mark.skipif("KL_WHEELS" not in os.environ, reason="needs the wheel")
EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(scope="module")
def wheel():
    (path,) = Path(os.environ["KL_WHEELS"]).glob("*.whl")
    return path


@pytest.fixture(scope="module")
def run(wheel, tmp_path_factory):
    """Runs one of the environment's programs, with no toolkit and nothing of LLVM."""
    folder = tmp_path_factory.mktemp("environment")
    venv.create(folder)
    pip = [sys.executable, "-m", "pip", "--python", folder / "bin/python"]
    bindings = f"iree-base-compiler=={version('iree-base-compiler')}"
    install = ["install", "--quiet", "--no-compile", wheel, "numpy", bindings]
    subprocess.run([*pip, *install], check=True)
    bare = {"CUDA_ROOT": "/nonexistent", "ROCM_PATH": "/nonexistent", "HOME": folder}

    def run_program(program, *arguments):
        command = [folder / "bin" / program, *arguments]
        return subprocess.check_output(command, cwd=folder, env=bare, text=True)

    return run_program


def test_size(wheel):
    assert wheel.stat().st_size < 60e6


def test_tutorial(run):
    assert "values match NumPy" in run("python", EXAMPLES / "tutorial.py")


def test_tools(run):
    axpy = PROGRAMS / "axpy.mlir"
    assert ".entry axpy(" in run("kl-compile", axpy, "--target=sm_90", "--emit=ptx")
    assert "llvm.call @cudaLaunchKernel" in run("kl-opt", axpy, "--kl-lower")
    assert "values match" in run("kl-run", EXAMPLES / "softmax.mlir", "--device=sim")
    with pytest.raises(subprocess.CalledProcessError, match="exit status 1"):
        run("kl-compile", axpy)


def test_loads_no_other_llvm(run):
    code = "import kernellaunch; print(open('/proc/self/maps').read())"
    libraries = run("python", "-c", code)
    assert "site-packages/kernellaunch/libKernelLaunch.so" in libraries
    assert "libLLVM" not in libraries
    assert "libMLIR" not in libraries
