"""A compile does not depend on those before it, and leaves no process behind."""

import os
import pickle

import kernellaunch as kl
import pytest
from support import AXPY, kernel_ir, run_python

NAMED = """!pair = !llvm.struct<"pair", ({0}, {0})>
func.func @same(%x: {0}) -> {0} {{ return %x : {0} }}"""

WEIGHT = """memref.global constant @w : memref<1xi32> = dense_resource<w>
func.func @weight() -> i32 {{
  %w = memref.get_global @w : memref<1xi32>
  %i = arith.constant 0 : index
  %v = memref.load %w[%i] : memref<1xi32>
  return %v : i32
}}
{{-# dialect_resources: {{ builtin: {{ w: "0x040000000{}000000" }} }} #-}}"""

OTHERS = [
    kernel_ir("%x: index", "%y = index.add %x, %x"),
    kernel_ir("%x: f32", "%y = complex.create %x, %x : complex<f32>"),
    kernel_ir("%x: f32", "%y = math.floor %x : f32"),
    NAMED.format("i8"),
    WEIGHT.format(1),
]


def test_a_name_may_stand_for_another_struct():
    assert kl.compile(NAMED.format("i32"), device="sim").same(3) == 3
    assert kl.compile(NAMED.format("f32"), device="sim").same(0.5) == 0.5


def test_a_name_may_stand_for_another_resource():
    weights = [kl.compile(WEIGHT.format(n), device="sim").weight() for n in (1, 2)]
    assert weights == [1, 2]


@pytest.mark.parametrize("target", ["sm_90", "gfx942"])
def test_bytes_are_those_of_a_new_process(target, tmp_path):
    (tmp_path / "ir").write_text(AXPY)
    run_python(
        f"""if True:
            import pickle, kernellaunch as kl
            m = kl.compile(open("ir").read(), "{target}", device="gpu", cache=False)
            open("m", "wb").write(pickle.dumps(m))
        """,
        cwd=tmp_path,
    )
    for ir in OTHERS:
        for other in ("sm_100", "gfx1100"):
            kl.compile(ir, other, device="gpu", cache=False)
    m = kl.compile(AXPY, target, device="gpu", cache=False)
    assert pickle.dumps(m) == (tmp_path / "m").read_bytes()


@pytest.mark.parametrize(
    "body",
    [
        '%y = llvm.call_intrinsic "llvm.nvvm.nothing"() : () -> i32',
        'llvm.call_intrinsic "llvm.amdgcn.s.barrier"() : () -> ()',
    ],
    ids=["refused", "fatal to LLVM"],
)
def test_a_failed_compile_ends_its_assembler(body):
    with pytest.raises(kl.CompileError):
        kl.compile(kernel_ir("", body), "sm_90", device="gpu")
    with pytest.raises(ChildProcessError):
        os.waitpid(-1, os.WNOHANG)
