"""Faults of running code raise, and leave the interpreter and the simulator usable."""

import kernellaunch as kl
import numpy as np
import pytest
from support import kernel, kernel_ir, run_python

SHARED = "memref<1xindex, #gpu.address_space<workgroup>>"


@pytest.fixture(autouse=True)
def still_works_afterwards(axpy):
    yield
    x = np.ones(4, np.float32)
    axpy.axpy[1, 4](2, x, x, x)
    assert x.tolist() == [3] * 4


def test_overrun_into_the_next_argument(axpy):
    x, y, out = np.ones((3, 100), np.float32)
    with pytest.raises(kl.SimulatorError) as caught:
        axpy.axpy[2, 64](1, x, y, np.ones(101, np.float32))
    (diagnostic,) = caught.value.diagnostics
    assert diagnostic.file.endswith("axpy.mlir")
    assert (diagnostic.line, diagnostic.column) == (9, 15)
    assert diagnostic.message.startswith("out-of-bounds access to global memory")
    assert "thread (36, 0, 0)" in diagnostic.message
    assert "0 bytes past the end of argument 1 (%x) (400 bytes)" in diagnostic.message
    assert (out == 1).all()


def test_arrays_are_known_only_for_the_call():
    k = kernel("%p: !llvm.ptr, %v: i32", "llvm.store %v, %p : i32, !llvm.ptr")
    x = np.zeros(1, np.int32)
    k[1, 1](x, 1)
    with pytest.raises(kl.SimulatorError, match="host pointer on the device"):
        kernel(
            "%p: !llvm.ptr, %v: i32", "llvm.store %v, %p : i32, !llvm.ptr", device="sim"
        )[1, 1](x.ctypes.data, 2)
    assert x[0] == 1


@pytest.mark.parametrize("target", ["sm_90", "gfx942"])
@pytest.mark.parametrize(
    ("body", "message"),
    [
        (
            f"""%s = memref.alloca() : {SHARED}
                memref.store %i, %s[%c0] : {SHARED}""",
            "race on shared memory",
        ),
        ("scf.if %first { gpu.barrier }", "not all threads reach this barrier"),
        ('cf.assert %first, "only one"', "assert"),
    ],
)
def test_kernel_faults(target, body, message):
    start = """%i = gpu.thread_id x
        %c0 = arith.constant 0 : index
        %first = arith.cmpi eq, %i, %c0 : index
    """
    k = kernel("", start + body, target=target, device="sim")
    for _ in range(2):
        with pytest.raises(kl.SimulatorError, match=message):
            k[2, 128]()
        k[2, 1]()


def test_unchecked_kernel_that_traps():
    body = "llvm.store %v, %p : i32, !llvm.ptr"
    k = kernel("%p: !llvm.ptr, %v: i32", body, device="sim", checks=False)
    for blocks in [1, 64] * 20:
        with pytest.raises(kl.SimulatorError, match="Segmentation fault"):
            k[blocks, 1](None, 1)


def test_checks_belong_to_each_module(axpy):
    x = np.ones(4, np.float32)
    kernel("%x: memref<?xf32>", checks=False)[1, 1](x)
    with pytest.raises(kl.SimulatorError, match="out-of-bounds"):
        axpy.axpy[1, 4](1, x[:2].copy(), x, x)


def function(body, device="sim"):
    ir = f"""llvm.func @abort()
      llvm.func @exit(i32)
      func.func @f(%n: i32, %i: index, %no: i1) {{
        {body}
        return
      }}
      {kernel_ir("")}"""
    return kl.compile(ir, device=device).f


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ('cf.assert %no, "too small"', "<ir>:4:9: error: cf.assert failed: too small"),
        (
            "%c = kl.configure grid(1) block(%i)\nkl.launch @kernels::@k<<<%c>>>() : () -> ()",
            "<ir>:5:1: error: kl.launch of 'k' failed: invalid",
        ),
        ("llvm.call @abort() : () -> ()", "host code called abort"),
        ("llvm.call @exit(%n) : (i32) -> ()", r"host code called exit\(0\)"),
        ("llvm.intr.trap", "<ir>:3:7: error: host code trapped"),
        (
            """%p = llvm.inttoptr %n : i32 to !llvm.ptr
               llvm.store volatile %n, %p : i32, !llvm.ptr""",
            "host code trapped: Segmentation fault",
        ),
    ],
)
@pytest.mark.parametrize("device", ["sim", "auto"])
def test_host_failures(body, message, device):
    f = function(body, device)
    for _ in range(2):
        with pytest.raises(kl.LaunchError, match=message):
            f(0, 0, False)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("kl.free %m : memref<4xi32>\nkl.free %m : memref<4xi32>", "double free"),
        ("memref.store %n, %m[%i] : memref<4xi32>", "device pointer on the host"),
        (
            "kl.free %m : memref<4xi32>\nkl.memset %m, %n : memref<4xi32>, i32",
            "use after free",
        ),
    ],
)
def test_misuse_of_the_runtime(body, message):
    with pytest.raises(kl.SimulatorError, match=message):
        function(f"%m = kl.alloc() : memref<4xi32>\n{body}")(0, 0, False)


def test_other_crashes_still_reach_their_handler():
    with pytest.raises(AssertionError, match="Fatal Python error: Segmentation fault"):
        run_python("""if True:
            import ctypes, faulthandler, kernellaunch as kl
            faulthandler.enable()
            kl.compile("func.func @f() { return }", device="sim").f()
            ctypes.string_at(8)
        """)
