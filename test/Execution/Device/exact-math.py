# Results that IEEE 754 fixes to the bit: no approximate root or quotient, no
# contraction of a product and a sum, and no flushing of denormals.

import math
import operator
import random
from fractions import Fraction

from program import Program, rounded

rng = random.Random(15)
program = Program()
THREADS = 512
# A double has bits enough that rounding through it changes none of these.
UNARY = {
    "math.floor": lambda x: float(math.floor(x)),
    "math.ceil": lambda x: float(math.ceil(x)),
    "math.roundeven": lambda x: float(round(x)),
    "math.round": lambda x: float(math.floor(x + 0.5)),
    "math.sqrt": math.sqrt,
}
BINARY = {"arith.divf": operator.truediv, "arith.remf": math.fmod}

for type, denormal in (("f16", 2.0**-20), ("f32", 2.0**-140), ("f64", 2.0**-1060)):
    k = program.kernel(type, block=THREADS)
    xs, ys = (
        [rounded(rng.uniform(1, 100), type) for _ in range(THREADS)] for _ in range(2)
    )
    xs[:2] = [2.5, 3.5]
    x, y = k.input(xs, type), k.input(ys, type)
    for name, model in UNARY.items():
        k.expect(k.op(f"{name} {x} : {type}"), type, list(map(model, xs)), name)
    for name, model in BINARY.items():
        k.expect(
            k.op(f"{name} {x}, {y} : {type}"), type, list(map(model, xs, ys)), name
        )

    # Adding the rounded product's negation leaves 0, or the error if fused.
    zs = [-rounded(a * b, type) for a, b in zip(xs, ys)]
    z = k.input(zs, type)
    product = k.op(f"arith.mulf {x}, {y} : {type}")
    k.expect(
        k.op(f"arith.addf {product}, {z} : {type}"), type, [0.0] * THREADS, "apart"
    )
    errors = [
        float(Fraction(a) * Fraction(b) + Fraction(c)) for a, b, c in zip(xs, ys, zs)
    ]
    k.expect(k.op(f"math.fma {x}, {y}, {z} : {type}"), type, errors, "fused")

    tiny = k.input([denormal] * THREADS, type)
    scaled = k.op(f"arith.mulf {tiny}, {x} : {type}")
    k.expect(scaled, type, [denormal * a for a in xs], "denormal")
    root = k.op(f"math.sqrt {tiny} : {type}")
    k.expect(root, type, [math.sqrt(denormal)] * THREADS, "root of a denormal")

program.print()
