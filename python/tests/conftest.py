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
