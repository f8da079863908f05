"""Scalars, vectors and structs as a kernel's arguments."""

import ctypes
import functools
import struct

import numpy as np
import pytest
from support import kernel

STRUCT = "!llvm.struct<(i8, f64, array<2 x i16>)>"
STRUCT_BYTES = struct.pack("b7xd2h4x", -3, 1.5, 4, 5)


class Record(ctypes.Structure):
    _fields_ = (("a", ctypes.c_int8), ("b", ctypes.c_double), ("c", ctypes.c_int16 * 2))


@functools.cache
def storer(mlir_type):
    """A kernel that stores its first argument at the address in its second."""
    if (
        mlir_type.startswith(("!llvm", "vector", "i", "f", "bf"))
        and mlir_type != "index"
    ):
        body = f"llvm.store %v, %out : {mlir_type}, !llvm.ptr"
        return kernel(f"%v: {mlir_type}, %out: !llvm.ptr", body)
    body = f"""%c0 = arith.constant 0 : index
        %slot = memref.view %out[%c0][] : memref<32xi8> to memref<{mlir_type}>
        memref.store %v, %slot[] : memref<{mlir_type}>"""
    return kernel(f"%v: {mlir_type}, %out: memref<32xi8>", body)


@pytest.mark.parametrize(
    ("mlir_type", "value", "expected"),
    [
        ("i1", True, b"\1"),
        ("i1", np.True_, b"\1"),
        ("i8", -128, b"\x80"),
        ("i8", 255, b"\xff"),
        ("i16", np.int16(-2), struct.pack("h", -2)),
        ("i32", ctypes.c_int(-7), struct.pack("i", -7)),
        ("i64", 2**64 - 1, b"\xff" * 8),
        ("i128", -2, (-2).to_bytes(16, "little", signed=True)),
        ("i128", bytes(range(16)), bytes(range(16))),
        ("index", -(2**63), struct.pack("q", -(2**63))),
        ("f16", 1 / 3, struct.pack("e", 1 / 3)),
        ("bf16", -2.5, struct.pack("f", -2.5)[2:]),
        ("f32", 0.1, struct.pack("f", 0.1)),
        ("f32", 3, struct.pack("f", 3)),
        ("f32", np.float32(0.1), struct.pack("f", 0.1)),
        ("f32", float("-inf"), struct.pack("f", float("-inf"))),
        ("f64", np.float64(0.1), struct.pack("d", 0.1)),
        ("complex<f32>", 1 - 2j, struct.pack("2f", 1, -2)),
        ("complex<f32>", 4, struct.pack("2f", 4, 0)),
        ("vector<3xi32>", [1, 2, 3], struct.pack("3i", 1, 2, 3)),
        ("!llvm.ptr", 0x1234, struct.pack("Q", 0x1234)),
        ("!llvm.struct<packed (i8, i32)>", (1, 2), struct.pack("=bi", 1, 2)),
    ],
)
def test_value_arrives(arrays, mlir_type, value, expected):
    out = arrays.put(np.zeros(32, np.uint8))
    storer(mlir_type)[1, 1](value, out)
    assert arrays.get(out).tobytes()[: len(expected)] == expected


@pytest.mark.parametrize("by_address", [False, True])
def test_structs(arrays, by_address):
    k = storer(STRUCT)
    if by_address:
        k = kernel(
            f"%p: !llvm.ptr {{llvm.byval = {STRUCT}}}, %out: !llvm.ptr",
            f"""%v = llvm.load %p : !llvm.ptr -> {STRUCT}
                llvm.store %v, %out : {STRUCT}, !llvm.ptr""",
        )
    dtype = np.dtype([("a", "i1"), ("b", "f8"), ("c", "2i2")], align=True)
    for value in (
        (-3, 1.5, [4, 5]),
        Record(-3, 1.5, (4, 5)),
        STRUCT_BYTES,
        np.frombuffer(STRUCT_BYTES, dtype)[0],
    ):
        out = arrays.put(np.zeros(24, np.uint8))
        k[1, 1](value, out)
        assert struct.unpack("b7xd2h4x", arrays.get(out)) == (-3, 1.5, 4, 5)


def test_array_in_a_struct(arrays):
    pair = "!llvm.struct<(ptr, i32)>"
    k = kernel(
        f"%pair: {pair}",
        f"""%p = llvm.extractvalue %pair[0] : {pair}
            %v = llvm.extractvalue %pair[1] : {pair}
            llvm.store %v, %p : i32, !llvm.ptr""",
    )
    out = arrays.put(np.int32(0))
    k[1, 1]((out, 9))
    assert arrays.get(out) == 9


def test_tma_descriptor():
    descriptor = """!nvgpu.tensormap.descriptor<tensor = memref<8x8xf32, 3>,
        swizzle = none, l2promo = none, oob = zero, interleave = none>"""
    body = "memref.store %v, %out[] : memref<i32>"
    k = kernel(f"%map: {descriptor}, %v: i32, %out: memref<i32>", body, device="sim")
    out = np.zeros((), np.int32)
    k[1, 1](bytes(128), 5, out)
    assert out == 5
    with pytest.raises(TypeError, match=r"\(%map\) .* is 64 bytes, .* 128 bytes"):
        k[1, 1](bytes(64), 5, out)


def endless_list():
    items = []
    items.append(items)
    return items


@pytest.mark.parametrize(
    ("mlir_type", "value", "error", "message"),
    [
        ("i1", 2, OverflowError, "is 2, which does not fit i1"),
        ("i1", -1, OverflowError, "is -1, which does not fit i1"),
        ("i8", 256, OverflowError, "is 256, which does not fit i8"),
        ("i8", -129, OverflowError, "is -129, which does not fit i8"),
        ("i64", 2**64, OverflowError, "more than 64 bits, which does not fit i64"),
        ("index", 2**63, OverflowError, "does not fit index"),
        ("f16", 70000.0, OverflowError, "is 70000, which does not fit f16"),
        ("f32", 1e39, OverflowError, r"is 1e\+39, which does not fit f32"),
        ("i32", 1.0, TypeError, "is a float, but i32 needs an integer"),
        ("i32", np.int32([1]), TypeError, "is an array, but i32 needs an integer"),
        ("f32", "1", TypeError, "is of the type str, but f32 needs a real number"),
        ("f32", 1j, TypeError, "is a complex number"),
        ("vector<3xi32>", (1, 2), TypeError, "of 2, but .* needs a sequence of 3"),
        (STRUCT, b"short", TypeError, "is 5 bytes, but .* or 24 bytes"),
        (STRUCT, (1, 2, (3, 1 << 20)), OverflowError, "holds 1048576, .* fit i16"),
        (STRUCT, endless_list(), TypeError, "is a sequence of 1"),
    ],
)
def test_bad_value(mlir_type, value, error, message):
    with pytest.raises(error, match=r"argument 0 \(%v\) of kernel 'k' .*" + message):
        storer(mlir_type)[1, 1](value, np.zeros(32, np.uint8))


def test_many_arguments(arrays):
    count = 300
    arguments = ", ".join(f"%a{index}: i64" for index in range(count))
    body = f"memref.store %a{count - 1}, %out[] : memref<i64>"
    out = arrays.put(np.int64(0))
    kernel(f"{arguments}, %out: memref<i64>", body)[1, 1](*range(count), out)
    assert arrays.get(out) == count - 1
