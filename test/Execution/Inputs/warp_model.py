"""What the cross-lane ops should give, written from their descriptions."""

import operator

from program import WAVE, bit_width, is_float, rounded, signed

MODES = ("idx", "up", "down", "xor")
WIDTHS = [width for width in (1, 2, 4, 8, 16, 32, 64) if width <= WAVE]
INTEGER_KINDS = ("add", "mul", "minui", "minsi", "maxui", "maxsi", "and", "or", "xor")
FLOAT_KINDS = ("add", "mul", "minnumf", "maxnumf", "minimumf", "maximumf")


def shuffle_source(mode, thread, operand, width):
    """The thread that `thread` reads, and whether that was in range."""
    b = operand % max(width, 32)
    first = thread - thread % width
    source = {
        "idx": first + b % width,
        "up": thread - b,
        "down": thread + b,
        "xor": thread ^ b,
    }[mode]
    in_range = source < first + width and (source >= first or mode == "xor")
    return (source, True) if in_range else (thread, False)


def members(mask, type, threads=64):
    """The threads of a block that a mask names."""
    return {t for t in range(threads) if mask >> t % bit_width(type) & 1}


def random_mask(rng, type):
    """Three lanes in four, so that most sources take part."""
    return rng.getrandbits(bit_width(type)) | rng.getrandbits(bit_width(type))


def segment(thread, width):
    first = thread - thread % width
    return range(first, first + width)


def kinds_for(type):
    return FLOAT_KINDS if is_float(type) else INTEGER_KINDS


def combine(kind, type, a, b):
    if kind.startswith(("min", "max")):
        choose = min if kind.startswith("min") else max
        if kind.endswith("si"):
            return choose(a, b, key=lambda value: signed(value, bit_width(type)))
        return choose(a, b)
    result = getattr(operator, f"__{kind}__")(a, b)
    return rounded(result, type) if is_float(type) else result % 2 ** bit_width(type)


def reduce_tree(kind, type, values):
    """Joins neighbours, then pairs, and so on. None is a lane that is absent."""
    if len(values) == 1:
        return values[0]
    half = len(values) // 2
    a, b = (reduce_tree(kind, type, part) for part in (values[:half], values[half:]))
    if a is None or b is None:
        return b if a is None else a
    return combine(kind, type, a, b)


def warp_reduce(kind, type, values, width, present):
    """Each thread's result, or None if it is not in `present`."""
    totals = [
        reduce_tree(
            kind, type, [values[s] if s in present else None for s in segment(t, width)]
        )
        for t in range(0, len(values), width)
    ]
    return [totals[t // width] if t in present else None for t in range(len(values))]


def random_operands(rng, kind, type, count):
    """Values whose reduction does not settle on 0, all ones or infinity."""
    if is_float(type):
        low, high = (0.8, 1.25) if kind == "mul" else (0.01, 100)
        values = [rng.choice((-1, 1)) * rng.uniform(low, high) for _ in range(count)]
        return [rounded(value, type) for value in values]
    bits = bit_width(type)
    if kind in ("and", "or"):
        sparse = [rng.getrandbits(1) << rng.randrange(bits) for _ in range(count)]
        return [v if kind == "or" else 2**bits - 1 - v for v in sparse]
    return [rng.getrandbits(bits) | (kind == "mul") for _ in range(count)]
