# Every value of each 4-, 6- and 8-bit float widens exactly, and narrowing rounds to
# the nearest even value, whether or not the chip has an instruction for it.
# CHIPS: sm_80 sm_90 gfx942 gfx950
import math

from program import Program

# Exponent bits, mantissa bits, bias, and the count of finite magnitudes.
FORMATS = {
    "f4E2M1FN": (2, 1, 1, 8),
    "f6E2M3FN": (2, 3, 1, 32),
    "f6E3M2FN": (3, 2, 3, 32),
    "f8E4M3FN": (4, 3, 7, 127),
    "f8E5M2": (5, 2, 15, 124),
    "f8E4M3FNUZ": (4, 3, 8, 128),
    "f8E5M2FNUZ": (5, 2, 16, 128),
    "f8E4M3": (4, 3, 7, 120),
    "f8E3M4": (3, 4, 3, 112),
    "f8E4M3B11FNUZ": (4, 3, 11, 128),
}

program = Program()


def check(type, exponent_bits, mantissa_bits, bias, finite):
    sign = 1 << exponent_bits + mantissa_bits
    bits = f"i{exponent_bits + mantissa_bits + 1}"
    one_zero = type.endswith("UZ")

    def value(code):
        exponent, mantissa = divmod(code % sign, 1 << mantissa_bits)
        significand = mantissa + (exponent > 0) * (1 << mantissa_bits)
        size = math.ldexp(significand, max(exponent, 1) - bias - mantissa_bits)
        return -size if code & sign else size

    def nearest(x):
        code = min(range(finite), key=lambda c: (abs(value(c) - abs(x)), c % 2))
        negative = math.copysign(1, x) < 0 and (code or not one_zero)
        return code + sign * bool(negative)

    codes = [*range(finite), *range(sign + one_zero, sign + finite)]
    k = program.kernel(type, block=len(codes))
    narrow = k.op(f"arith.bitcast {k.input(codes, bits)} : {bits} to {type}")
    for wide in ("f16", "bf16", "f32", "f64"):
        widened = k.op(f"arith.extf {narrow} : {type} to {wide}")
        k.expect(widened, wide, [value(c) for c in codes], f"to {wide}")

    inside = [c - (c % sign == finite - 1) for c in codes]
    # Rounding an f64 through f32 would turn its near-ties into ties.
    for wide, nudge in (("f32", 2**-12), ("f64", 2**-40)):
        for part in (0, 0.5 - nudge, 0.5, 0.5 + nudge):
            points = [value(c) + part * (value(c + 1) - value(c)) for c in inside]
            rounded = k.op(f"arith.truncf {k.input(points, wide)} : {wide} to {type}")
            result = k.op(f"arith.bitcast {rounded} : {type} to {bits}")
            k.expect(result, bits, [nearest(x) for x in points], f"{wide} at {part}")

    special = [c for c in range(2 * sign) if c not in codes]
    if not special:
        return
    infinite = [finite < 127 and c % sign == finite for c in special]
    k = program.kernel(f"{type} infinities and NaNs", block=len(special))
    narrow = k.op(f"arith.bitcast {k.input(special, bits)} : {bits} to {type}")
    wide = k.op(f"arith.extf {narrow} : {type} to f32")
    infinities = [-math.inf if c & sign else math.inf for c in special]
    k.expect(wide, "f32", [x if i else None for x, i in zip(infinities, infinite)])
    again = k.op(f"arith.truncf {wide} : f32 to {type}")
    for result in (wide, k.op(f"arith.extf {again} : {type} to f32")):
        is_nan = k.op(f"arith.cmpf uno, {result}, {result} : f32")
        k.expect(is_nan, "i1", [not i for i in infinite], "is NaN")


for type, format in FORMATS.items():
    check(type, *format)

k = program.kernel("f8E8M0FNU", block=254)
codes = range(1, 255)
scale = k.op(f"arith.bitcast {k.input(codes, 'i8')} : i8 to f8E8M0FNU")
power = k.op(f"arith.extf {scale} : f8E8M0FNU to f32")
k.expect(power, "f32", [2.0 ** (c - 127) for c in codes], "to f32")
again = k.op(f"arith.truncf {power} : f32 to f8E8M0FNU")
k.expect(k.op(f"arith.bitcast {again} : f8E8M0FNU to i8"), "i8", codes, "and back")
program.print()
