# arith.truncf in each rounding mode, on and around ties and past the largest value.
import math

from program import Program, rounded

# Significand bits, and the exponents of the least and greatest normal values.
FORMATS = {"f16": (11, -14, 15), "bf16": (8, -126, 127), "f32": (24, -126, 127)}
MODES = {
    "to_nearest_even": round,
    "downward": math.floor,
    "upward": math.ceil,
    "toward_zero": math.trunc,
    "to_nearest_away": lambda x: math.trunc(x + math.copysign(0.5, x)),
}


def narrow(x, mode, precision, lowest, highest):
    unit = 2.0 ** (max(math.frexp(x)[1] - 1, lowest) - precision + 1)
    result = math.copysign(MODES[mode](x / unit) * unit, x)
    largest = (2 - 2.0 ** (1 - precision)) * 2.0**highest
    if abs(result) <= largest:
        return result
    inward = mode in ("toward_zero", "downward" if x > 0 else "upward")
    return math.copysign(largest if inward else math.inf, x)


program = Program()
for wide, type in (("f32", "f16"), ("f32", "bf16"), ("f64", "f32"), ("f64", "f16")):
    precision, lowest, highest = FORMATS[type]
    unit = 2.0 ** (1 - precision)
    parts = [0, 0.25, 0.5, 0.75, 1, 1.5, 1 + 2**-10]
    sizes = [1 + part * unit for part in parts]
    sizes += [part * unit * 2.0**lowest for part in parts]
    sizes += [(2 - part * unit) * 2.0**highest for part in parts[1:]]
    values = [rounded(sign * size, wide) for size in sizes for sign in (1.0, -1.0)]
    k = program.kernel(f"{wide} to {type}", block=len(values))
    x = k.input(values, wide)
    for mode in MODES:
        result = k.op(f"arith.truncf {x} {mode} : {wide} to {type}")
        k.expect(result, type, [narrow(v, mode, *FORMATS[type]) for v in values], mode)
program.print()
