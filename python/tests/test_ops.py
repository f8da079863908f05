"""Builds with other projects' MLIR bindings, and compares with hand-written IR."""

from __future__ import annotations

import importlib
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import kernellaunch
import pytest
from kernellaunch.ops import Builder

ROOT = Path(__file__).parents[2]
ODS = "".join(path.read_text() for path in ROOT.glob("include/**/IR/*.td"))

# Functions whose arguments give each builder something to work on.
ARGUMENTS = {
    "host": {
        "n": "index",
        "one": "f32",
        "number": "i32",
        "x": "memref<?xf32>",
        "y": "memref<?xf32>",
        "unranked": "memref<*xf32>",
        "pointer": "!llvm.ptr",
        "s": "!kl.stream",
        "e": "!kl.event",
        "config": "!kl.config",
        "k": "!kl.kernel<(memref<?xf32>, f32)>",
    },
    "device": {
        "n": "index",
        "v": "f64",
        "i": "i32",
        "lanes": "i64",
        "p": "i1",
        "tile": "memref<4xf32, 3>",
    },
}
MODULE = """
module attributes {{gpu.container_module}} {{
  gpu.module @kernels {{
    memref.global @table : memref<4xf32> = uninitialized
    gpu.func @scale(%x: memref<?xf32>, %by: f32) kernel {attributes} {{ gpu.return }}
    func.func @device({device_arguments}) {{
      {device}
      return
    }}
  }}
  func.func @host({host_arguments}) {{
    {host}
    return
  }}
}}
"""
SCALE = ("kernels", "scale")
CALL = "(%x, %one) : (memref<?xf32>, f32)"

# `b` holds the builder as `kl`, the bindings as `ir`, and the function's arguments.
Build = Callable[[Any], object]


def build_graph(b: Any) -> None:
    graph = b.kl.graph(stream=b.s)
    with b.ir.InsertionPoint(graph.regions[0].blocks[0]):
        b.kl.memcpy(b.x, b.y, stream=b.s)


HOST_CASES: dict[str, Build] = {
    "kl.configure grid(%n) block(32)": lambda b: b.kl.configure(b.n, 32),
    "kl.configure grid(4, %n) block(%n, 2, 1) cluster(2) shared(%n) stream(%s)": (
        lambda b: b.kl.configure(
            [4, b.n], (b.n, 2, 1), cluster=2, shared=b.n, stream=b.s
        )
    ),
    "kl.configure grid(1) block(1) shared(0) cooperative": lambda b: b.kl.configure(
        1, 1, shared=0, cooperative=True
    ),
    "kl.configure grid(1) block(1) programmatic": lambda b: b.kl.configure(
        1, 1, programmatic=True
    ),
    f"kl.launch @kernels::@scale<<<%config>>>{CALL} -> ()": lambda b: b.kl.launch(
        b.config, [b.x, b.one], kernel=SCALE
    ),
    f"%r = kl.launch %k<<<%config>>>{CALL} -> i32 kl.set_device %r": lambda b: (
        b.kl.set_device(b.kl.launch(b.config, [b.x, b.one], callee=b.k, status=True))
    ),
    "kl.kernel_ref @kernels::@scale : !kl.kernel<(memref<?xf32>, f32)>": lambda b: (
        b.kl.kernel_ref(b.ir.SymbolRefAttr.get(list(SCALE)), b.k.type)
    ),
    "%c = arith.constant 256 : index "
    "kl.occupancy %k threads(%c) shared(%n) : !kl.kernel<(memref<?xf32>, f32)>": (
        lambda b: b.kl.occupancy(b.k, 256, shared=b.n)
    ),
    "kl.graph stream(%s) "
    "{ kl.memcpy %x, %y stream(%s) : memref<?xf32>, memref<?xf32> }": build_graph,
    "kl.synchronize": lambda b: b.kl.synchronize(),
    "kl.synchronize stream(%s) keep(%x, %y : memref<?xf32>, memref<?xf32>) -> i32": (
        lambda b: b.kl.synchronize([b.x, b.y], stream=b.s, status=True)
    ),
    "kl.set_device %number": lambda b: b.kl.set_device(b.number),
    "kl.default_stream": lambda b: b.kl.default_stream(),
    "%t = kl.stream_create kl.stream_destroy %t": lambda b: b.kl.stream_destroy(
        b.kl.stream_create()
    ),
    "kl.stream_from_pool": lambda b: b.kl.stream_from_pool(),
    "kl.stream_from_ptr %pointer": lambda b: b.kl.stream_from_ptr(b.pointer),
    "kl.stream_to_ptr %s": lambda b: b.kl.stream_to_ptr(b.s),
    "kl.event_create": lambda b: b.kl.event_create(),
    "kl.event_record %e stream(%s)": lambda b: b.kl.event_record(b.e, stream=b.s),
    "kl.event_wait %e": lambda b: b.kl.event_wait(b.e),
    "kl.event_destroy %e": lambda b: b.kl.event_destroy(b.e),
    "kl.alloc(%n) stream(%s) : memref<?xf32>": lambda b: b.kl.alloc(
        b.x.type, [b.n], stream=b.s
    ),
    "kl.alloc() managed : memref<4xf32>": lambda b: b.kl.alloc(
        b.ir.Type.parse("memref<4xf32>"), managed=True
    ),
    "kl.free %x managed : memref<?xf32>": lambda b: b.kl.free(b.x, managed=True),
    "kl.memcpy %y, %x : memref<?xf32>, memref<?xf32>": lambda b: b.kl.memcpy(b.y, b.x),
    "kl.memset %x, %one stream(%s) : memref<?xf32>, f32": lambda b: b.kl.memset(
        b.x, b.one, stream=b.s
    ),
    "kl.host_register %unranked : memref<*xf32>": lambda b: b.kl.host_register(
        b.unranked
    ),
    "kl.host_unregister %unranked : memref<*xf32>": lambda b: b.kl.host_unregister(
        b.unranked
    ),
    "kl.variable @kernels::@table : memref<4xf32>": lambda b: b.kl.variable(
        ("kernels", "table"), b.ir.Type.parse("memref<4xf32>")
    ),
}

DEVICE_CASES: dict[str, Build] = {
    "kl.shuffle xor %v, %i : f64": lambda b: b.kl.shuffle("xor", b.v, b.i),
    "%c = arith.constant 1 : i32 %w = arith.constant 8 : i32 "
    "kl.shuffle up %v, %c mask(%lanes : i64) width(%w) : f64": lambda b: b.kl.shuffle(
        "up", b.v, 1, mask=b.lanes, width=8
    ),
    "%u, %ok = kl.shuffle down %v, %i : f64 kl.vote all %ok : i1": lambda b: b.kl.vote(
        "all", b.kl.shuffle("down", b.v, b.i)[1], b.p.type
    ),
    "kl.vote ballot %p width(%i) : i32": lambda b: b.kl.vote(
        "ballot", b.p, b.i.type, width=b.i
    ),
    "kl.warp_reduce maximumf %v mask(%i : i32) : f64": lambda b: b.kl.warp_reduce(
        "maximumf", b.v, mask=b.i
    ),
    "kl.warp_reduce and %i : i32": lambda b: b.kl.warp_reduce("and", b.i),
    "kl.sync_warp width(%i)": lambda b: b.kl.sync_warp(width=b.i),
    "kl.cluster_barrier": lambda b: b.kl.cluster_barrier(),
    "kl.cluster_shared %tile[%n] : memref<4xf32, 3> to memref<4xf32>": lambda b: (
        b.kl.cluster_shared(b.tile, b.n, b.ir.Type.parse("memref<4xf32>"))
    ),
    "kl.grid_barrier": lambda b: b.kl.grid_barrier(),
    "kl.dependency_wait": lambda b: b.kl.dependency_wait(),
    "kl.dependency_trigger": lambda b: b.kl.dependency_trigger(),
}

TYPE_CASES: dict[str, Build] = {
    "!kl.config": lambda b: b.kl.config_type(),
    "!kl.stream": lambda b: b.kl.stream_type(),
    "!kl.event": lambda b: b.kl.event_type(),
    "!kl.kernel<()>": lambda b: b.kl.kernel_type([]),
    "!kl.kernel<(memref<?xf32>, index)>": lambda b: b.kl.kernel_type(
        [b.x.type, b.n.type]
    ),
}

ATTRIBUTE_CASES: dict[str, Build] = {
    "kl.cluster_dims = #kl.cluster_dims<2, 4>, kl.non_portable_cluster": lambda b: (
        b.kl.annotate(
            b.kernel, b.kl.cluster_dims_attr([2, 4]), non_portable_cluster=True
        )
    ),
    "kl.launch_bounds = #kl.launch_bounds<max_threads = 64, max_registers = 32>, "
    "kl.amdgpu = #kl.amdgpu<num_vgpr = 48>": lambda b: b.kl.annotate(
        b.kernel,
        b.kl.launch_bounds_attr(max_threads=64, max_registers=32),
        b.kl.amdgpu_attr(num_vgpr=48),
    ),
    "kl.export, kl.no_cluster": lambda b: b.kl.annotate(
        b.kernel, export=True, no_cluster=True
    ),
    'kl.export = "c_name"': lambda b: b.kl.annotate(b.kernel, export="c_name"),
}


def module_text(host: str = "", device: str = "", attributes: str = "") -> str:
    signatures = {
        f"{side}_arguments": ", ".join(f"%{n}: {t}" for n, t in arguments.items())
        for side, arguments in ARGUMENTS.items()
    }
    attributes = f"attributes {{{attributes}}}"
    return MODULE.format(host=host, device=device, attributes=attributes, **signatures)


def verified(source: Any) -> str:
    return str(kernellaunch.Module.parse(source))


def new_context(ir: Any) -> Any:
    context = ir.Context()
    if ir.__name__.startswith("jaxlib"):
        registry = ir.DialectRegistry()
        extension = importlib.import_module("jaxlib.mlir._mlir_libs._jax_mlir_ext")
        extension.register_dialects(registry)
        context.append_dialect_registry(registry)
    return context


@pytest.fixture(params=["jaxlib.mlir.ir", "iree.compiler.ir"])
def ir(request: pytest.FixtureRequest) -> Iterator[Any]:
    bindings = importlib.import_module(request.param)
    with new_context(bindings), bindings.Location.unknown():
        yield bindings


def build_in(ir: Any, side: str, build: Build) -> Any:
    ir.Context.current.allow_unregistered_dialects = True
    module = ir.Module.parse(module_text())
    top = ir.SymbolTable(module.operation)
    kernels = ir.SymbolTable(top["kernels"])
    body = (top if side == "host" else kernels)[side].regions[0].blocks[0]
    values = dict(zip(ARGUMENTS[side], body.arguments, strict=True))
    with ir.InsertionPoint.at_block_terminator(body):
        build(SimpleNamespace(kl=Builder(ir), ir=ir, kernel=kernels["scale"], **values))
    return module


@pytest.mark.parametrize("text", HOST_CASES)
def test_host_op(ir: Any, text: str) -> None:
    built = build_in(ir, "host", HOST_CASES[text])
    assert verified(built) == verified(module_text(host=text))


@pytest.mark.parametrize("text", DEVICE_CASES)
def test_device_op(ir: Any, text: str) -> None:
    built = build_in(ir, "device", DEVICE_CASES[text])
    assert verified(built) == verified(module_text(device=text))


@pytest.mark.parametrize("text", TYPE_CASES)
def test_type(ir: Any, text: str) -> None:
    def make_value(b: Any) -> None:
        results = [TYPE_CASES[text](b)]
        ir.Operation.create("builtin.unrealized_conversion_cast", results=results)

    expected = module_text(host=f"builtin.unrealized_conversion_cast to {text}")
    assert verified(build_in(ir, "host", make_value)) == verified(expected)


@pytest.mark.parametrize("text", ATTRIBUTE_CASES)
def test_attribute(ir: Any, text: str) -> None:
    built = build_in(ir, "host", ATTRIBUTE_CASES[text])
    assert verified(built) == verified(module_text(attributes=text))


def test_cases_cover_the_dialect() -> None:
    ops = re.findall(r'^def KL_\w+Op\s+: \w+<"(\w+)"', ODS, re.MULTILINE)
    definitions = re.findall(r': KL_(?:Type|Attr)<"\w+", "(\w+)">', ODS)
    cases = " ".join([*HOST_CASES, *DEVICE_CASES, *TYPE_CASES, *ATTRIBUTE_CASES])
    marks = {"export", "no_cluster", "non_portable_cluster"}
    assert set(re.findall(r"kl\.(\w+)", cases)) == {*ops, *definitions, *marks}


def test_a_fresh_context_needs_no_setup(ir: Any) -> None:
    assert str(Builder(ir).stream_create().type) == "!kl.stream"


@pytest.mark.parametrize(
    ("build", "error", "message"),
    [
        (lambda b: b.kl.shuffle("left", b.one, 1), ValueError, "`mode` must be one of"),
        (lambda b: b.kl.free(None), TypeError, "`buffer` of kl.free must be a Value"),
        (lambda b: b.kl.launch(b.config, [2.5]), TypeError, "`arguments` of kl.launch"),
        (lambda b: b.kl.launch(b.config, kernel="f"), TypeError, "`kernel` must be"),
        (lambda b: b.kl.configure(1.5, 32), TypeError, "integer"),
        (lambda b: b.kl.annotate(b.kernel, b.ir.UnitAttr.get()), TypeError, "unit is"),
    ],
)
def test_misuse(ir: Any, build: Build, error: type[Exception], message: str) -> None:
    with pytest.raises(error, match=message):
        build_in(ir, "host", build)


def test_no_context() -> None:
    kl = Builder(importlib.import_module("iree.compiler.ir"))
    with pytest.raises(RuntimeError, match="Context"):
        kl.stream_type()


def test_our_verifier_reports_the_callers_location(ir: Any) -> None:
    def launch_without_arguments(b: Any) -> None:
        with ir.Location.file("model.py", 12, 3):
            b.kl.launch(b.config, kernel=SCALE)

    module = build_in(ir, "host", launch_without_arguments)
    with pytest.raises(kernellaunch.CompileError, match=r"model\.py:12:3"):
        kernellaunch.compile(module, target="sm_90")
