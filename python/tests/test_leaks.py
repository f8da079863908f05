"""Repeated work leaves memory, references, files and threads as they were."""

import ctypes
import gc
import pickle
import sys
from pathlib import Path

import kernellaunch as kl
import numpy as np
import pytest
from support import AXPY, PROGRAMS


class MallocInfo(ctypes.Structure):
    _fields_ = (("counts", ctypes.c_size_t * 10),)


def take_stock():
    # An error drops the MLIR context that compiles share for a while.
    with pytest.raises(kl.CompileError):
        kl.compile("mistake", device="sim")
    gc.collect()
    # It holds the last few thousand attribute names.
    getattr(sys, "_clear_internal_caches", sys._clear_type_cache)()
    mallinfo = ctypes.CDLL(None).mallinfo2
    mallinfo.restype = MallocInfo
    counts = mallinfo().counts
    mapped, in_use = counts[4], counts[7]
    process = Path("/proc/self")
    return np.array(
        [
            mapped + in_use,
            sys.getallocatedblocks(),
            len((process / "maps").read_text().splitlines()),
            len(list((process / "fd").iterdir())),
            len(list((process / "task").iterdir())),
        ]
    )


def assert_steady(work, rounds):
    """Caches may fill a little, but no round may leave even one small block."""
    for _ in range(min(rounds // 10, 1000)):
        work()
    before = take_stock()
    for _ in range(rounds):
        work()
    heap, objects, mappings, files, threads = take_stock() - before
    assert heap < min(16 * rounds, 65536)
    assert objects < 50
    assert mappings < 10
    assert files <= 0
    assert threads <= 0


def test_a_million_launches(instant_runtime):
    m = kl.compile(AXPY, "sm_90", device="gpu")
    x = np.ones(4, np.float32)
    references = sys.getrefcount(x), sys.getrefcount(m.axpy)
    assert_steady(lambda: m.axpy[(1, 1), 4](2.0, x, x, x, shared=0), 1_000_000)
    assert instant_runtime("launchCount") == 1_001_000
    assert (sys.getrefcount(x), sys.getrefcount(m.axpy)) == references


def test_simulated_launches(axpy):
    x = np.zeros(4, np.float32)
    assert_steady(lambda: axpy.axpy[1, 1](np.float32(2), x, x, x), 20_000)


def test_results_and_refusals():
    m = kl.compile(PROGRAMS / "functions.mlir", device="sim")

    def work():
        assert np.from_dlpack(m.iota(100)[0])[9] == 9
        m.iota(3)[1].__dlpack__()
        with pytest.raises(TypeError):
            m.twice((1, [2.0]))

    assert_steady(work, 5000)


def test_a_thousand_compiles(instant_runtime):
    x = np.zeros(4, np.float32)
    numbers = iter(range(10_000))

    def work():
        number = next(numbers)
        ir = AXPY.replace("block(64)", f"block({number % 1000 + 1})")
        m = kl.compile(ir, "sm_90", device="sim" if number % 4 == 0 else "gpu")
        m.axpy[1, 4](2.0, x, x, x)

    assert_steady(work, 1000)


def test_modules_and_failed_compiles(instant_runtime):
    saved = pickle.dumps(kl.compile(AXPY, "sm_90", device="gpu"))

    def work():
        kl.Module.parse(AXPY).run("cse").bytecode()
        pickle.loads(saved)
        with pytest.raises(kl.CompileError):
            kl.compile(AXPY.replace("block(64)", "block(9999)"), device="sim")

    assert_steady(work, 300)
