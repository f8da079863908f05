"""Streams, graphs and each framework's device arrays, on an NVIDIA GPU."""

import gc

import kernellaunch as kl
import numpy as np
import pytest
from support import AXPY, HAS_GPU, kernel

pytestmark = pytest.mark.skipif(not HAS_GPU, reason="needs an NVIDIA GPU")
SLOW_CYCLES = 200_000_000


@pytest.fixture
def torch():
    return pytest.importorskip("torch")


def test_target_is_the_gpu(axpy, torch):
    assert axpy.targets == ("sm_{}{}".format(*torch.cuda.get_device_capability()),)


@pytest.mark.parametrize(
    "how", ["current", "keyword", "handle", "subscript", "function"]
)
def test_launch_follows_the_work_on_its_stream(axpy, torch, how):
    x, out = torch.zeros(2, 64, device="cuda")
    axpy.axpy[1, 64](1, x, x, out)
    x.fill_(0)
    stream = torch.cuda.Stream()
    torch.cuda.synchronize()
    with torch.cuda.stream(stream):
        torch.cuda._sleep(SLOW_CYCLES)
        x.fill_(1)
        if how == "current":
            axpy.axpy[1, 64](2, x, x, out)
        elif how == "function":
            axpy.run(2, x, x, out, 1, None)
    if how == "keyword":
        axpy.axpy[1, 64](2, x, x, out, stream=stream)
    elif how == "handle":
        axpy.axpy[1, 64](2, x, x, out, stream=stream.cuda_stream)
    elif how == "subscript":
        axpy.axpy[1, 64, 0, stream](2, x, x, out)
    assert not stream.query()
    stream.synchronize()
    assert out.tolist() == [3] * 64


def test_graph_capture_of_a_first_launch(torch):
    m = kl.compile(AXPY)
    x, out = torch.zeros(2, 64, device="cuda")
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        m.axpy[1, 64](2, x, out, out)
        m.run(1, x, out, out, 1, None)
    x.fill_(1)
    assert out.tolist() == [0] * 64
    graph.replay()
    graph.replay()
    assert out.tolist() == [6] * 64


def test_cupy_on_its_current_stream(axpy):
    cupy = pytest.importorskip("cupy")
    x, out = cupy.ones(64, cupy.float32), cupy.zeros(64, cupy.float32)
    cupy.cuda.Device().synchronize()
    with cupy.cuda.Stream(non_blocking=True) as stream:
        stream.begin_capture()
        axpy.axpy[1, 64](2, x, x, out)
        graph = stream.end_capture()
        assert out.tolist() == [0] * 64
        graph.launch(stream)
        assert out.tolist() == [3] * 64


def test_cupy_views_and_mistakes():
    cupy = pytest.importorskip("cupy")
    type = "memref<?x?xi16, strided<[?, ?], offset: ?>>"
    body = f"""%one = arith.constant 1 : i16
        %row = gpu.thread_id y
        %column = gpu.thread_id x
        memref.store %one, %x[%row, %column] : {type}"""
    fill = kernel(f"%x: {type}", body)
    x = cupy.zeros((3, 4), cupy.int16)
    fill[1, (2, 2)](x[1:, ::2])
    assert x.tolist() == [[0, 0, 0, 0], [1, 0, 1, 0], [1, 0, 1, 0]]
    with pytest.raises(TypeError, match=r"%x.*float32"):
        fill[1, 1](x.astype(cupy.float32))


def test_function_without_a_stream_follows_the_frameworks(torch):
    m = kl.compile(
        """func.func @clone(%x: memref<64xf32>) -> memref<64xf32> {
          %copy = kl.alloc() : memref<64xf32>
          kl.memcpy %copy, %x : memref<64xf32>, memref<64xf32>
          return %copy : memref<64xf32>
        }"""
    )
    x = torch.zeros(64, device="cuda")
    m.clone(x)
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(SLOW_CYCLES)
        x.fill_(1)
        result = torch.from_dlpack(m.clone(x))
        torch.cuda._sleep(SLOW_CYCLES)
        doubled = result * 2
        # Its memory must not go back to the pool before it has been read.
        del result
        m.clone(torch.zeros(64, device="cuda"))
        assert doubled.tolist() == [2] * 64


def test_conjugated_tensor_is_refused(torch):
    x = torch.ones(4, dtype=torch.complex64, device="cuda")
    with pytest.raises((TypeError, BufferError), match="conj"):
        kernel("%x: memref<?xcomplex<f32>>")[1, 1](x.conj())


def test_jax(axpy, torch):
    x = pytest.importorskip("jax.numpy").arange(64, dtype="float32") * 2
    out = torch.zeros(64, device="cuda")
    axpy.axpy[1, 64](2, x, x, out)
    assert out.tolist() == list(range(0, 384, 6))
    with torch.cuda.stream(torch.cuda.Stream()):
        axpy.axpy[1, 64](1, x, x, out)
        assert out.tolist() == list(range(0, 256, 4))


def test_one_module_runs_in_both_places(axpy, torch):
    x = torch.ones(4)
    with pytest.raises(kl.SimulatorError, match="out-of-bounds"):
        axpy.axpy[1, 4](1, x[:2].clone(), x, x)
    with pytest.raises(ValueError, match=r"\(%y\) .* in host memory"):
        axpy.axpy[1, 4](1, x.cuda(), x, x.cuda())
    on_gpu = torch.ones(4, device="cuda")
    axpy.axpy[1, 4](1, on_gpu, on_gpu, on_gpu)
    assert on_gpu.tolist() == [2] * 4


def test_dropping_a_module_lets_its_work_finish(torch):
    x = torch.ones(64, device="cuda")
    for _ in range(20):
        launch = kl.compile(AXPY).axpy[1, 64]
        launch(0, x, x, x)
        torch.cuda._sleep(SLOW_CYCLES // 20)
        launch(1, x, x, x)
        del launch
        gc.collect()
    assert x.tolist() == [2**20] * 64


def test_host_function_that_copies_to_the_gpu():
    m = kl.compile(
        """func.func @through(%from: memref<4xi32>, %to: memref<4xi32>) {
          %m = kl.alloc() : memref<4xi32>
          kl.memcpy %m, %from : memref<4xi32>, memref<4xi32>
          kl.memcpy %to, %m : memref<4xi32>, memref<4xi32>
          kl.free %m : memref<4xi32>
          kl.synchronize
          return
        }""",
        device="gpu",
    )
    out = np.zeros(4, np.int32)
    m.through(np.int32([1, 2, 3, 4]), out)
    assert out.tolist() == [1, 2, 3, 4]


def test_code_for_a_newer_chip(torch):
    x = torch.ones(4, device="cuda")
    with pytest.raises(kl.LaunchError, match="failed to launch for sm_121"):
        kernel("%x: memref<?xf32>", target="sm_121")[1, 1](x)
    assert (x + 1).tolist() == [2] * 4
