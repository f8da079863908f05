# Math functions are within a few units in the last place of Python's.

import math
import random

from program import Program, rounded

rng = random.Random(14)
program = Program()
THREADS = 64

# Each op with its model and the range of each operand.
SAME_NAME = {
    (0.1, 1.4): "sin cos tan sinh cosh tanh atan asinh exp expm1 log1p erf erfc",
    (1.5, 50): "log log2 log10 acosh",
    (-0.9, 0.9): "asin acos atanh",
}
FUNCTIONS = [
    *(
        (name, getattr(math, name), [bounds])
        for bounds, names in SAME_NAME.items()
        for name in names.split()
    ),
    ("exp2", lambda x: 2**x, [(-8, 8)]),
    ("cbrt", lambda x: x ** (1 / 3), [(1, 9)]),
    ("rsqrt", lambda x: x**-0.5, [(0.1, 100)]),
    ("powf", math.pow, [(0.5, 4), (-3, 3)]),
    ("atan2", math.atan2, [(-4, 4), (-4, 4)]),
]

for type, ulps in (("f16", 2), ("bf16", 2), ("f32", 8), ("f64", 8)):
    k = program.kernel(type, ulps=ulps)
    for name, model, ranges in FUNCTIONS:
        columns = [
            [rounded(rng.uniform(*bounds), type) for _ in range(THREADS)]
            for bounds in ranges
        ]
        operands = ", ".join(k.input(column, type) for column in columns)
        result = k.op(f"math.{name} {operands} : {type}")
        k.expect(result, type, list(map(model, *columns)), name)

program.print()
