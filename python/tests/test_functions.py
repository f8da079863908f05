"""Host functions and their results."""

import gc
import subprocess
import weakref

import kernellaunch as kl
import numpy as np
import pytest
from support import PROGRAMS


@pytest.fixture(scope="module")
def m():
    return kl.compile(PROGRAMS / "functions.mlir")


def test_launches_a_kernel(axpy, arrays):
    x = arrays.put(np.arange(100, dtype=np.float32))
    out = arrays.put(np.zeros(100, np.float32))
    assert axpy.run(2, x, x, out, 2, None) == 0
    assert arrays.get(out).tolist() == list(range(0, 300, 3))


def test_status_is_a_result(axpy, arrays):
    x = arrays.put(np.zeros(1, np.float32))
    assert axpy.run(2, x, x, x, 2**40, None) == 9


def test_scalar_results(m):
    assert m.nothing() is None
    assert m.twice(21) == 42
    values = (True, -5, 2**40, 0.5, 1 + 2j, (1.0, 2.0), (-1, 0.25))
    results = m.same(*values)
    assert results == values
    assert list(map(type, results)) == list(map(type, values))


def test_allocated_result(m):
    ranked, unranked = m.iota(5)
    assert ranked.shape == unranked.shape == (5,)
    first, second = np.from_dlpack(ranked), np.asarray(unranked)
    assert np.shares_memory(first, second)
    del ranked, unranked, first
    gc.collect()
    assert second.tolist() == [0, 1, 2, 3, 4]


def test_view_keeps_its_argument_alive(m):
    x = np.arange(6, dtype=np.float32)
    alive = weakref.ref(x)
    view = np.from_dlpack(m.odd(x))
    del x
    assert alive() is not None
    assert view.tolist() == [1, 3, 5]
    del view
    assert alive() is None


def test_global_keeps_its_code_alive():
    table = np.from_dlpack(kl.compile(PROGRAMS / "functions.mlir").table())
    gc.collect()
    assert table.tolist() == [2, 3, 5]
    assert not table.flags.writeable


def test_device_result_is_an_argument_too(m, arrays):
    copy = m.clone(arrays.put(np.arange(6, dtype=np.float32)), None)
    assert arrays.get(m.odd(m.clone(copy, None))).tolist() == [1, 3, 5]


def test_what_cannot_be_called(m):
    assert "hidden" not in m.functions
    with pytest.raises(TypeError, match=r"only IR can pass !kl\.config"):
        m.configured(None)
    with pytest.raises(TypeError, match="only positional arguments"):
        m.twice(x=1)


def test_shared_libs(tmp_path):
    ir = """func.func private @theirs(i32) -> i32
      func.func @ours(%x: i32) -> i32 {
        %y = func.call @theirs(%x) : (i32) -> i32
        return %y : i32
      }"""
    with pytest.raises(kl.CompileError, match=r"<ir>:3:14: .* uses 'theirs'"):
        kl.compile(ir).ours(1)
    library = tmp_path / "theirs.so"
    subprocess.run(
        ["cc", "-shared", "-xc", "-", "-o", library],
        input=b"int theirs(int x) { return x + 100; }",
        check=True,
    )
    assert kl.compile(ir, shared_libs=[library]).ours(1) == 101
