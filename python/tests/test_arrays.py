"""Arrays as arguments."""

import kernellaunch as kl
import numpy as np
import pytest
from support import Producer, kernel


def copier(source, target=None, rank=1, **options):
    """A kernel that copies one element with each thread."""
    at = ", ".join(["%i", "%j"][:rank])
    return kernel(
        f"%from: {source}, %to: {target or source}",
        f"""%i = gpu.thread_id x
            %j = gpu.thread_id y
            %v = memref.load %from[{at}] : {source}
            memref.store %v, %to[{at}] : {target or source}""",
        **options,
    )


@pytest.fixture(scope="module")
def copy():
    return copier("memref<?x4xf32>", rank=2)


@pytest.mark.parametrize(
    ("element", "dtypes"),
    [
        ("i1", ["bool"]),
        ("i8", ["int8", "uint8"]),
        ("i16", ["int16"]),
        ("index", ["int64", "uint64"]),
        ("f16", ["float16"]),
        ("f64", ["float64"]),
        ("complex<f32>", ["complex64"]),
    ],
)
def test_elements(arrays, element, dtypes):
    k = copier(f"memref<?x{element}>")
    for dtype in dtypes:
        x = np.array([1, 0, 100, 3]).astype(dtype)
        out = arrays.put(np.zeros_like(x))
        k[1, 4](arrays.put(x), out)
        np.testing.assert_array_equal(arrays.get(out), x)


@pytest.mark.parametrize(
    ("element", "name"), [("bf16", "bfloat16"), ("f8E4M3FN", "float8_e4m3fn")]
)
def test_narrow_floats(element, name):
    x = np.arange(4).astype(getattr(pytest.importorskip("ml_dtypes"), name))
    out = np.zeros_like(x)
    copier(f"memref<?x{element}>")[1, 4](x, out)
    assert out.tolist() == [0, 1, 2, 3]


def test_vector_elements(arrays):
    k = copier("memref<?xvector<4xf32>>")
    x = np.arange(12, dtype=np.float32).reshape(3, 4)
    out = arrays.put(np.zeros_like(x))
    k[1, 3](arrays.put(x), out)
    np.testing.assert_array_equal(arrays.get(out), x)
    with pytest.raises(ValueError, match=r"has the shape \(4, 3\)"):
        k[1, 3](arrays.put(x.reshape(4, 3)), out)


def test_strided_views(arrays):
    k = copier("memref<?x?xi32, strided<[?, ?], offset: ?>>", "memref<?x?xi32>", 2)
    x = np.arange(60, dtype=np.int32).reshape(6, 10)
    for view in (lambda a: a.T, lambda a: a[1:5, 3::2], lambda a: a[2:3]):
        expected = view(x)
        out = arrays.put(np.zeros(expected.shape, np.int32))
        k[1, expected.shape](view(arrays.put(x)), out)
        np.testing.assert_array_equal(arrays.get(out), expected)


def test_reversed_and_broadcast_views():
    k = copier("memref<?xi32, strided<[?]>>", "memref<?xi32>")
    out = np.zeros(4, np.int32)
    k[1, 4](np.arange(4, dtype=np.int32)[::-1], out)
    assert out.tolist() == [3, 2, 1, 0]
    k[1, 4](np.broadcast_to(np.int32(7), 4), out)
    assert out.tolist() == [7] * 4


def test_static_layout(arrays):
    k = copier("memref<3xi32, strided<[2], offset: 1>>", "memref<3xi32>")
    x = arrays.put(np.arange(6, dtype=np.int32))
    out = arrays.put(np.zeros(3, np.int32))
    k[1, 3](x[1::2], out)
    assert arrays.get(out).tolist() == [1, 3, 5]
    with pytest.raises(ValueError, match=r"\(%from\) .* strides of \(4\) bytes"):
        k[1, 3](x[:3], out)


def test_unranked(arrays):
    k = kernel(
        "%x: memref<*xf32>, %out: memref<index>",
        """%rank = memref.rank %x : memref<*xf32>
           memref.store %rank, %out[] : memref<index>""",
    )
    out = arrays.put(np.int64(0))
    k[1, 1](arrays.put(np.zeros((2, 3, 4), np.float32)), out)
    assert arrays.get(out) == 3
    with pytest.raises(ValueError, match=r"\(%x\) .* rank 9, but .* ranks 0 to 8"):
        k[1, 1](arrays.put(np.zeros([1] * 9, np.float32)), out)


def test_pointers(arrays):
    m = kl.compile("""gpu.module @kernels {
      llvm.func @k(%from: !llvm.ptr, %to: !llvm.ptr) attributes {gpu.kernel} {
        %v = llvm.load %from : !llvm.ptr -> i32
        llvm.store %v, %to : i32, !llvm.ptr
        llvm.return
      }
    }""")
    assert [argument.written for argument in m.k.arguments] == [False, True]
    out = arrays.put(np.zeros(2, np.int32))
    m.k[1, 1](arrays.put(np.int32([5, 6]))[1:], out)
    assert arrays.get(out).tolist() == [6, 0]


def test_unit_dims_and_empty_arrays_have_any_strides(copy):
    x = np.arange(32, dtype=np.float32).reshape(4, 8)
    out = np.zeros((1, 4), np.float32)
    copy[1, (1, 4)](x[1:2, 4:], out)
    assert out.tolist() == [[12, 13, 14, 15]]
    copy[0, 1](x[:0, ::2], out)


def test_views_of_one_array(copy):
    x = np.arange(12, dtype=np.float32).reshape(3, 4)
    copy[1, (1, 4)](x[1:], x)
    assert x[0].tolist() == [4, 5, 6, 7]


def misaligned():
    return np.zeros(65, np.uint8)[1:].view(np.float32).reshape(4, 4)


def read_only():
    array = np.zeros((4, 4), np.float32)
    array.flags.writeable = False
    return array


@pytest.mark.parametrize(
    ("value", "error", "message"),
    [
        (np.zeros((4, 4)), TypeError, "elements of float64, .* needs float32"),
        (np.zeros((4, 4), np.int32), TypeError, "elements of int32"),
        (np.zeros((4, 4), ">f4"), TypeError, "elements of a type that no memref has"),
        (np.zeros((4, 4), object), TypeError, "elements of a type that no memref has"),
        (np.zeros(16, np.float32), ValueError, "has rank 1, but .* needs rank 2"),
        (np.zeros((2, 8), np.float32), ValueError, r"has the shape \(2, 8\)"),
        (np.zeros((4, 4), np.float32).T, ValueError, r"strides of \(4, 16\) bytes"),
        (misaligned(), ValueError, "needs an alignment of 4 bytes"),
        (read_only(), ValueError, "is read-only"),
        ([[0.0] * 4] * 4, TypeError, "is a sequence of 4, but .* needs an array"),
        (None, TypeError, "is nothing"),
        (object(), TypeError, "is of the type object"),
    ],
)
def test_bad_array(copy, value, error, message):
    place = r"<ir>:2:\d+: error: argument 1 \(%to\) of kernel 'k' .*"
    with pytest.raises(error, match=place + message):
        copy[1, (4, 4)](read_only(), value)


def test_wrong_count(copy):
    with pytest.raises(TypeError, match=r"takes 2 .* got 1; argument 1 \(%to\) is"):
        copy[1, 1](read_only())
    with pytest.raises(TypeError, match="takes 2 arguments, got 40"):
        copy[1, 1](*[read_only()] * 40)


@pytest.mark.parametrize(
    ("arguments", "body"),
    [
        ("%x: memref<?xf32> {llvm.align = 16}", ""),
        ("%x: memref<?xf32>", "%y = memref.assume_alignment %x, 16 : memref<?xf32>"),
    ],
)
def test_promised_alignment(arrays, arguments, body):
    k = kernel(arguments, body)
    x = arrays.put(np.zeros(8, np.float32))
    k[1, 1](x[4:])
    with pytest.raises(ValueError, match="needs an alignment of 16 bytes"):
        k[1, 1](x[1:])


T = "memref<4xf32>"
STORE = f"memref.store %v, %y[%i] : {T}"


@pytest.mark.parametrize(
    ("body", "written"),
    [
        (f"%u = memref.load %a[%i] : {T}", [False, False]),
        (f"memref.copy %a, %b : {T} to {T}", [False, True]),
        (f"%y = arith.select %c, %a, %b : {T}\n{STORE}", [True, True]),
        (f"%y = memref.cast %b : {T} to {T}\n{STORE}", [False, True]),
        (f"%u = memref.atomic_rmw addf %v, %a[%i] : (f32, {T}) -> f32", [True, False]),
        (
            f"""%y = scf.if %c -> {T} {{ scf.yield %b : {T} }}
                     else {{ scf.yield %b : {T} }}
                {STORE}""",
            [False, True],
        ),
        (f"cf.br ^next(%a : {T})\n^next(%y: {T}):\n{STORE}", [True, False]),
        (f"%y = func.call @second(%a, %b) : ({T}, {T}) -> {T}\n{STORE}", [False, True]),
        (
            f"""%n = memref.extract_aligned_pointer_as_index %a : {T} -> index
                %w = arith.index_cast %n : index to i64
                %p = llvm.inttoptr %w : i64 to !llvm.ptr
                llvm.store %v, %p : f32, !llvm.ptr""",
            [True, False],
        ),
    ],
)
def test_which_arguments_are_written(body, written):
    m = kl.compile(f"""gpu.module @kernels {{
      func.func @second(%a: {T}, %b: {T}) -> {T} {{ return %b : {T} }}
      gpu.func @k(%a: {T}, %b: {T}, %c: i1, %i: index, %v: f32) kernel {{
        {body}
        gpu.return
      }}
    }}""")
    assert [argument.written for argument in m.k.arguments[:2]] == written


def test_simulator_holds_a_kernel_to_its_promise():
    k = kernel(
        "%y: memref<4x4xf32> {llvm.readonly}, %i: index, %v: f32",
        "memref.store %v, %y[%i, %i] : memref<4x4xf32>",
    )
    with pytest.raises(kl.SimulatorError, match="write to a read-only array"):
        k[1, 1](read_only(), 0, 1.0)


def test_producer_from_before_dlpack_1(copy):
    x, out = np.ones((2, 4, 4), np.float32)
    copy[1, (4, 4)](Producer(x * 3), Producer(out))
    assert (out == 3).all()


def test_producer_that_refuses(copy):
    with pytest.raises(TypeError, match="argument 1, a Producer, cannot be read"):
        copy[1, 1](read_only(), Producer(read_only()))


@pytest.mark.parametrize(
    ("first", "second", "message"),
    [
        ((2, 0), (1, 0), r"\(%to\) .* in host memory, but argument 0 .* CUDA GPU 0"),
        ((2, 0), (2, 1), r"\(%to\) .* on CUDA GPU 1, but argument 0 .* CUDA GPU 0"),
        ((10, 0), (10, 0), r"\(%from\) .* on ROCm GPU 0, but the code is for sm_"),
        ((1, 0), (8, 0), r"\(%to\) .* a kind of device that runs no kernels"),
    ],
)
def test_wrong_device(copy, first, second, message):
    x = np.ones((4, 4), np.float32)
    with pytest.raises(ValueError, match=message):
        copy[1, 1](Producer(x, first), Producer(x, second))


def test_device_array_for_host_code_or_the_simulator():
    x = Producer(np.ones(4, np.float32), (2, 0))
    with pytest.raises(ValueError, match="but the code is for the simulator"):
        copier(T, device="sim")[1, 1](x, x)
    m = kl.compile(f"""func.func @first(%x: {T}, %i: index) -> f32 {{
      %v = memref.load %x[%i] : {T}
      return %v : f32
    }}""")
    with pytest.raises(ValueError, match=r"\(%x\) .* host code loads or stores"):
        m.first(x, 0)
