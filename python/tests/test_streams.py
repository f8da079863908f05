"""Which stream and device a launch on a GPU gets, as a stand-in runtime sees it."""

import subprocess
from types import SimpleNamespace

import kernellaunch as kl
import numpy as np
import pytest
from support import AXPY, HAS_GPU, PROGRAMS, Producer, run_python

CUDA = 2


@pytest.fixture
def m(instant_runtime):
    return kl.compile(AXPY, "sm_90", device="gpu")


def on_gpu(device=0):
    return Producer(np.ones(4, np.float32), (CUDA, device))


def test_current_stream_of_the_exchange_interface(m, instant_runtime):
    tvm_ffi = pytest.importorskip("tvm_ffi")
    tensor = tvm_ffi.from_dlpack(on_gpu().__dlpack__())
    # This type of tvm-ffi's offers the interface, and its plain tensor does not.
    x = tvm_ffi.core.DLTensorTestWrapper(tensor)
    with tvm_ffi.use_raw_stream(tensor.device, 0x1230):
        m.axpy[1, 4](2, x, x, x)
        assert instant_runtime("launchStream") == 0x1230
        m.axpy[1, 4](2, x, x, x, stream=0)
        assert instant_runtime("launchStream") == 0
        m.run(2, x, x, x, 1, None)
        assert instant_runtime("launchStream") == 0x1230
    assert instant_runtime("waitCount") == 0


@pytest.mark.parametrize(
    "stream",
    [
        0x40,
        SimpleNamespace(cuda_stream=0x40),
        SimpleNamespace(ptr=0x40),
        SimpleNamespace(__cuda_stream__=lambda: (0, 0x40)),
    ],
)
def test_producer_is_told_the_stream(m, instant_runtime, stream):
    x = on_gpu()
    m.axpy[1, 4](2, x, x, x, stream=stream)
    assert instant_runtime("launchStream") == x.last_stream == 0x40


def test_device_of_the_arrays(m, instant_runtime):
    x = on_gpu(device=3)
    m.axpy[1, 4](2, x, x, x)
    assert (instant_runtime("launchDevice"), instant_runtime("currentDevice")) == (3, 0)


@pytest.mark.skipif(HAS_GPU, reason="stands in for the driver")
def test_another_device_leaves_the_first_without_a_context(instant_runtime, tmp_path):
    source = PROGRAMS / "driver_contexts.c"
    build = ["cc", "-shared", "-fPIC", "-Wl,-soname,libcuda.so.1", "-o", "driver.so"]
    subprocess.run([*build, source], cwd=tmp_path, check=True)
    output = run_python(
        f"""if True:
            import ctypes, sys, kernellaunch as kl
            sys.path.append({str(PROGRAMS.parent)!r})
            from test_streams import AXPY, on_gpu
            driver = ctypes.CDLL("./driver.so")
            x = on_gpu(device=3)
            kl.compile(AXPY, "sm_90", device="gpu").axpy[1, 4](2, x, x, x)
            for name in ("lastPushed", "depth", "retained"):
                print(ctypes.c_long.in_dll(driver, name).value)
        """,
        cwd=tmp_path,
    )
    assert output.split() == ["4", "0", "0"]


def test_launch_on_host_memory_waits(m, instant_runtime):
    x = np.ones(4, np.float32)
    m.axpy[1, 4](2, x, x, x)
    assert (instant_runtime("launchCount"), instant_runtime("waitCount")) == (1, 1)
