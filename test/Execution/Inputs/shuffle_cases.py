"""Runs one kl.shuffle of an i32 and judges its value and flag together."""

from warp_model import shuffle_source

THREADS = 64
EVERYONE = set(range(THREADS))
# Operands beyond these are only there to be taken modulo the warp.
OUT_OF_WARP = (32, 33, 47, 63, 64, 65, 2**31 - 1, -1, -2, -31, -32, -33, -(2**31))


def operands_for(width):
    return sorted({*range(max(width, 32)), *OUT_OF_WARP})


def model(mode, values, operands, width, present=EVERYONE):
    """The value with the flag as its lowest bit, where the source takes part."""
    sources = [shuffle_source(mode, t, b, width) for t, b in enumerate(operands)]
    return [
        values[source] | in_range if t in present and source in present else None
        for t, (source, in_range) in enumerate(sources)
    ]


def random_values(rng):
    """Distinct and even, which leaves room for the flag."""
    return [2 * value for value in rng.sample(range(2**31), THREADS)]


def check(k, operation, results):
    value, in_range = k.op2(f"kl.shuffle {operation} : i32")
    flag = k.op(f"arith.extui {in_range} : i1 to i32")
    k.expect(k.op(f"arith.xori {value}, {flag} : i32"), "i32", results, operation)
