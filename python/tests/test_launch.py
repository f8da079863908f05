"""Launch configurations."""

import kernellaunch as kl
import numpy as np
import pytest
from support import PROGRAMS, kernel


@pytest.fixture(scope="module")
def m():
    return kl.compile(PROGRAMS / "configurations.mlir")


def test_axpy(axpy, arrays):
    x, y = np.random.default_rng(0).random((2, 100), np.float32)
    out = arrays.put(np.zeros_like(x))
    assert axpy.axpy[2, 64](2.5, arrays.put(x), arrays.put(y), out) is None
    np.testing.assert_array_equal(arrays.get(out), np.float32(2.5) * x + y)


@pytest.mark.parametrize(
    ("grid", "block", "cluster", "expected"),
    [
        (3, 5, None, [[3, 1, 1], [5, 1, 1], [1, 1, 1]]),
        ((2, 3), [4, 2, 3], None, [[2, 3, 1], [4, 2, 3], [1, 1, 1]]),
        (np.int32(4), (np.uint8(2),), 2, [[4, 1, 1], [2, 1, 1], [2, 1, 1]]),
        ((2, 4, 2), 1, (1, 2, 2), [[2, 4, 2], [1, 1, 1], [1, 2, 2]]),
        (0, 32, None, [[0] * 3] * 3),
        ((4, 0), 0, None, [[0] * 3] * 3),
    ],
)
def test_shape(m, arrays, grid, block, cluster, expected):
    out = arrays.put(np.zeros((3, 3), np.int64))
    m.shape[grid, block](out, cluster=cluster)
    assert arrays.get(out).tolist() == expected


@pytest.mark.parametrize("start", [0, 100_000])
def test_dynamic_shared_memory(m, arrays, start):
    x = arrays.put(np.arange(64, dtype=np.int32))
    m.reverse[1, 64](x, start, shared=start + 256)
    assert arrays.get(x).tolist() == list(range(63, -1, -1))
    m.reverse[1, 64, start + 256, None](x, start)
    assert arrays.get(x).tolist() == list(range(64))


def test_cooperative(m, arrays):
    x = arrays.put(np.arange(8, dtype=np.int32))
    with pytest.raises(ValueError, match="must be cooperative"):
        m.rotate[8, 1](x)
    m.rotate[8, 1](x, cooperative=True)
    assert arrays.get(x).tolist() == [1, 2, 3, 4, 5, 6, 7, 0]


def test_programmatic(m, arrays):
    x = arrays.put(np.int32(0))
    launch = m.increment[1, 1]
    for _ in range(20):
        launch(x, programmatic=True)
    assert arrays.get(x) == 20


@pytest.mark.parametrize("target", ["sm_80", "gfx942"])
def test_programmatic_is_only_a_permission(target):
    x = np.zeros((), np.int32)
    body = "memref.store %v, %x[] : memref<i32>"
    k = kernel("%x: memref<i32>, %v: i32", body, target=target, device="sim")
    k[1, 1](x, 7, programmatic=True)
    assert x == 7


def test_options_of_one_call_do_not_stay(m, arrays):
    out = arrays.put(np.zeros((3, 3), np.int64))
    launch = m.shape[2, 1]
    launch(out, cluster=2)
    launch(out)
    assert arrays.get(out)[2].tolist() == [1, 1, 1]


@pytest.mark.parametrize(
    ("key", "options", "error", "message"),
    [
        (4, {}, TypeError, r"kernel\[grid, block\]"),
        ((1, 1, 0, None, 0), {}, TypeError, r"kernel\[grid, block\]"),
        ((1.0, 1), {}, TypeError, "the grid has 1.0"),
        ((-1, 1), {}, ValueError, "the grid has -1"),
        ((1, 2**70), {}, ValueError, "the block has 1180591620717411303424"),
        (((1, 1, 1, 1), 1), {}, ValueError, "the grid needs one to three dims, got 4"),
        ((1, ()), {}, ValueError, "the block needs one to three dims, got 0"),
        ((1, 1), {"cluster": 0}, ValueError, "the cluster has 0"),
        ((1, 1), {"shared": -4}, ValueError, "shared has -4"),
        ((1, 1), {"stream": "main"}, TypeError, "a stream is"),
        ((1, 1), {"warps": 4}, TypeError, "no option 'warps'"),
        ((1, 2048), {}, ValueError, "'shape' cannot be launched .* block of 2048 x"),
        ((1, 0), {}, ValueError, "'shape' cannot be launched .* block of 0 x"),
        ((3, 1), {"cluster": 2}, ValueError, "a cluster of 2 x 1 x 1"),
        ((1, 1), {"shared": 1 << 20}, ValueError, "1048576 bytes of dynamic shared"),
    ],
)
def test_bad_configuration(m, arrays, key, options, error, message):
    out = arrays.put(np.zeros((3, 3), np.int64))
    with pytest.raises(error, match=message):
        m.shape[key](out, **options)
    m.shape[2, 1](out)
    assert arrays.get(out)[0, 0] == 2


def test_kernel_needs_a_configuration(m):
    with pytest.raises(TypeError, match=r"launched as kernel\[grid, block\]"):
        m.shape(np.zeros((3, 3), np.int64))


@pytest.mark.parametrize("what", ["grid", "block"])
def test_known_sizes(what):
    k = kernel("", attributes=f"known_{what}_size = array<i32: 4, 1, 1>")
    k[4, 4]()
    with pytest.raises(ValueError, match=f"built for a {what} of 4 x 1 x 1, got 8 x"):
        k[8, 8]()


def test_launch_outlives_its_module(arrays):
    launch = kl.compile(PROGRAMS / "configurations.mlir").increment[1, 1]
    x = arrays.put(np.int32(1))
    launch(x)
    assert arrays.get(x) == 2
