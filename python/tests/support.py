"""What the tests share."""

import ctypes
import subprocess
import sys
from pathlib import Path

import kernellaunch as kl
import numpy as np

PROGRAMS = Path(__file__).parent / "programs"
AXPY = (PROGRAMS / "axpy.mlir").read_text()
HAS_GPU = Path("/dev/nvidiactl").exists()


def kernel_ir(arguments, body="", attributes=""):
    """A module whose one kernel, `k`, starts on line 2 and its body on line 3."""
    return f"""gpu.module @kernels {{
      gpu.func @k({arguments}) kernel attributes {{{attributes}}} {{
        {body}
        gpu.return
      }}
    }}"""


def kernel(arguments, body="", attributes="", **options):
    return kl.compile(kernel_ir(arguments, body, attributes), **options).k


def run_python(code, **options):
    """In a fresh interpreter. Returns its output."""
    result = subprocess.run(
        [sys.executable, "-c", code],
        capture_output=True,
        text=True,
        timeout=120,
        check=False,
        **options,
    )
    assert result.returncode == 0, result.stderr
    return result.stdout


class Producer:
    """Offers DLPack and nothing else, and can claim to be on any device."""

    def __init__(self, array, device=(1, 0)):
        self.array, self.device = array, device

    def __dlpack__(self, stream=None):
        self.last_stream = stream
        capsule = self.array.__dlpack__()
        read = ctypes.pythonapi.PyCapsule_GetPointer
        read.restype, read.argtypes = (
            ctypes.c_void_p,
            [ctypes.py_object, ctypes.c_char_p],
        )
        (ctypes.c_int32 * 2).from_address(read(capsule, b"dltensor") + 8)[:] = (
            self.device
        )
        return capsule


class OnHost:
    """Arrays that run on the simulator."""

    put = staticmethod(np.array)
    get = staticmethod(np.asarray)


class OnGPU:
    @staticmethod
    def put(array):
        import torch

        return torch.tensor(np.asarray(array), device="cuda")

    @staticmethod
    def get(array):
        import torch

        return torch.from_dlpack(array).cpu().numpy()
