"""Compiles an expression over matrices into one kernel. See docs/tutorial.md."""

import ast
from collections.abc import Callable
from typing import Any

import kernellaunch
import numpy as np
from iree.compiler import ir
from iree.compiler.dialects import arith, gpu, math, memref, scf
from kernellaunch.ops import Builder

kl = Builder(ir)
WARP = 32
OPERATORS = {
    ast.Add: arith.addf,
    ast.Sub: arith.subf,
    ast.Mult: arith.mulf,
    ast.Div: arith.divf,
}
FUNCTIONS = {"exp": math.exp, "sqrt": math.sqrt, "tanh": math.tanh}
# How to start, how to combine within a lane, and how to combine across lanes.
REDUCTIONS: dict[str, tuple[float, Callable[..., ir.Value], Any]] = {
    "sum": (0.0, arith.addf, "add"),
    "max": (-np.inf, arith.maximumf, "maximumf"),
}


class RowEmitter:
    """Emits a kernel's body: one warp for each row, whose lanes share its columns."""

    def __init__(self, inputs: dict[str, ir.Value], output: ir.Value) -> None:
        self.inputs, self.output = inputs, output
        self.row = gpu.block_id(gpu.Dimension.x)
        self.reduced: dict[str, ir.Value] = {}
        index = ir.IndexType.get()
        columns = memref.dim(output, arith.constant(index, 1))
        lane = gpu.thread_id(gpu.Dimension.x)
        self.my_columns = (lane, columns, arith.constant(index, WARP))

    def element(self, node: ast.expr, column: ir.Value) -> ir.Value:
        match node:
            case ast.Constant(int(number) | float(number)):
                return arith.constant(ir.F32Type.get(), float(number))
            case ast.Name(name) if name in self.inputs:
                return memref.load(self.inputs[name], [self.row, column])
            case ast.BinOp(left, operator, right) if type(operator) in OPERATORS:
                operands = self.element(left, column), self.element(right, column)
                return OPERATORS[type(operator)](*operands)
            case ast.Call(ast.Name(name), [argument]) if name in FUNCTIONS:
                return FUNCTIONS[name](self.element(argument, column))
            case ast.Call(ast.Name(name), [_]) if name in REDUCTIONS:
                return self.reduced[ast.dump(node)]
        raise ValueError(f"cannot compile `{ast.unparse(node)}`")

    def reduce(self, name: str, argument: ast.expr) -> ir.Value:
        start, combine, kind = REDUCTIONS[name]
        loop = scf.ForOp(*self.my_columns, [arith.constant(ir.F32Type.get(), start)])
        with ir.InsertionPoint(loop.body):
            value = self.element(argument, loop.induction_variable)
            scf.yield_([combine(loop.inner_iter_args[0], value)])
        return kl.warp_reduce(kind, loop.result)

    def emit(self, tree: ast.expr) -> None:
        # Deepest first, so that a reduction can use the ones inside it.
        for node in reversed(list(ast.walk(tree))):
            match node:
                case ast.Call(ast.Name(name), [argument]) if name in REDUCTIONS:
                    if ast.dump(node) not in self.reduced:
                        self.reduced[ast.dump(node)] = self.reduce(name, argument)
        for column in scf.for_(*self.my_columns):
            memref.store(self.element(tree, column), self.output, [self.row, column])
            scf.yield_([])
        gpu.return_([])


def build(expression: str, names: list[str]) -> ir.Module:
    with ir.Context(), ir.Location.name(expression):
        module = ir.Module.create()
        matrix = ir.Type.parse("memref<?x?xf32>")
        signature = ir.FunctionType.get([matrix] * (len(names) + 1), [])
        with ir.InsertionPoint(module.body):
            kernels = gpu.GPUModuleOp("kernels").bodyRegion.blocks.append()
        with ir.InsertionPoint(kernels):
            kernel = gpu.GPUFuncOp(signature, "fused", kernel=True)
        kl.annotate(kernel, kl.launch_bounds_attr(max_threads=WARP), export=True)
        with ir.InsertionPoint(body := kernel.add_entry_block()):
            *inputs, output = body.arguments
            emitter = RowEmitter(dict(zip(names, inputs, strict=True)), output)
            emitter.emit(ast.parse(expression, mode="eval").body)
        return module


def evaluate(expression: str, target: str = "sm_90", **arrays: Any) -> Any:
    program = kernellaunch.compile(build(expression, list(arrays)), target=target)
    output = np.empty_like(next(iter(arrays.values())))
    program.fused[len(output), WARP](*arrays.values(), output)
    return output


def main() -> None:
    x = np.random.default_rng(0).standard_normal((64, 1000), dtype=np.float32)
    softmax = evaluate("exp(x - max(x)) / sum(exp(x - max(x)))", x=x)
    weights = np.exp(x - x.max(axis=1, keepdims=True))
    expected = weights / weights.sum(axis=1, keepdims=True)
    np.testing.assert_allclose(softmax, expected, rtol=1e-5)
    print("softmax: 64 x 1000 values match NumPy")


if __name__ == "__main__":
    main()
