"""`kl.Module`."""

import pickle

import kernellaunch as kl
import numpy as np
import pytest
from support import AXPY


def test_round_trips():
    module = kl.Module.parse(AXPY)
    module.verify()
    assert "kl.launch @kernels::@axpy<<<" in str(module)
    assert '"kl.launch"(' in module.text(generic=True)
    assert 'loc("<ir>":21:15)' in module.text(locations=True)
    for form in (module.text(generic=True), module.bytecode(), module):
        assert str(kl.Module.parse(form)) == str(module)
    assert str(pickle.loads(pickle.dumps(module))) == str(module)


@pytest.mark.parametrize(
    ("ir", "message"),
    [
        ("func.func @f( {", "<ir>:1:14: error: expected"),
        ("func.func @f() -> i32 {\n  return\n}", "<ir>:2:3: error: 'func.return' op"),
        (b"\xff\xfe", "<ir>:1:1: error: unexpected character"),
    ],
)
def test_bad_ir(ir, message):
    with pytest.raises(kl.CompileError, match=message):
        kl.Module.parse(ir)


@pytest.mark.parametrize("wrapper", ["{}", "builtin.module({})"])
def test_our_pipeline(wrapper):
    text = str(kl.Module.parse(AXPY).run(wrapper.format("kl-lower{target=gfx942}")))
    assert "llvm.call @hipLaunchKernel" in text
    assert "gpu.module" not in text


def test_upstream_pipeline_feeds_the_compiler(arrays):
    module = kl.Module.parse("""
      func.func @add(%x: memref<8xf32>, %out: memref<8xf32>) {
        linalg.add ins(%x, %x : memref<8xf32>, memref<8xf32>) outs(%out : memref<8xf32>)
        return
      }""")
    module.run("""convert-linalg-to-parallel-loops,
                  func.func(gpu-map-parallel-loops), convert-parallel-loops-to-gpu""")
    assert "gpu.launch" in str(module)
    out = arrays.put(np.zeros(8, np.float32))
    kl.compile(module).add(arrays.put(np.arange(8, dtype=np.float32)), out)
    assert arrays.get(out).tolist() == list(range(0, 16, 2))


@pytest.mark.parametrize(
    ("pipeline", "message"),
    [
        ("no-such-pass", "'no-such-pass' does not refer to a registered pass"),
        ("cse{colour=red}", "no such option colour"),
        ("builtin.module(cse", "cannot use the pipeline"),
        ("convert-scf-to-cf,kl-lower{target=sm_1}", "unknown chip 'sm_1'"),
    ],
)
def test_failed_pipeline_changes_nothing(pipeline, message):
    module = kl.Module.parse(AXPY)
    before = str(module)
    with pytest.raises(kl.CompileError, match=message):
        module.run(pipeline)
    assert str(module) == before


def test_remark_is_a_warning():
    module = kl.Module.parse("""module attributes {transform.with_named_sequence} {
      transform.named_sequence @__transform_main(%root: !transform.any_op) {
        transform.debug.emit_remark_at %root, "look here" : !transform.any_op
        transform.yield
      }
    }""")
    with pytest.warns(kl.CompileWarning, match="<ir>:1:1: remark: look here"):
        module.run("transform-interpreter")
