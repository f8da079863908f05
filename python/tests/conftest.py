import ctypes
import subprocess

import kernellaunch as kl
import pytest
from support import HAS_GPU, PROGRAMS, OnGPU, OnHost


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(params=[OnHost, OnGPU] if HAS_GPU else [OnHost])
def arrays(request):
    """Runs a test on the simulator, and on the GPU if there is one."""
    return request.param


@pytest.fixture(scope="session")
def axpy():
    return kl.compile(PROGRAMS / "axpy.mlir")


@pytest.fixture
def instant_runtime(tmp_path, monkeypatch):
    """Stands in for libcudart. Returns a reader of its variables."""
    library = tmp_path / "lib/libcudart.so"
    library.parent.mkdir()
    source = PROGRAMS / "instant_runtime.c"
    subprocess.run(["cc", "-shared", "-fPIC", source, "-o", library], check=True)
    monkeypatch.setenv("CUDA_ROOT", str(tmp_path))
    return lambda name: ctypes.c_long.in_dll(ctypes.CDLL(str(library)), name).value
