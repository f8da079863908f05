"""Kernel signatures, and one program that launches them all in C++ and in MLIR."""

from __future__ import annotations

import random
from dataclasses import dataclass, replace

# C++ definitions, in the order that they were made.
RECORDS: list[str] = []


@dataclass(frozen=True)
class Type:
    cpp: str
    mlir: str
    # `x` for each byte that counts and `.` for each of padding.
    mask: str
    alignment: int
    # The attributes of a parameter that is passed by address.
    byval: str = ""

    @property
    def passed(self):
        return "!llvm.ptr" if self.byval else self.mlir


def scalar(cpp, mlir, size):
    return Type(cpp, mlir, "x" * size, size)


def record(members, mlir, mask, alignment, attribute=""):
    name = f"Record{len(RECORDS)}"
    RECORDS.append(f"struct {attribute} {name} {{ {members} }};")
    return Type(name, mlir, mask + "." * (-len(mask) % alignment), alignment)


def struct(*fields, packed=False):
    mask = ""
    for field in fields:
        mask += "." * (0 if packed else -len(mask) % field.alignment) + field.mask
    return record(
        " ".join(f"{field.cpp} m{index};" for index, field in enumerate(fields)),
        f"!llvm.struct<{'packed ' * packed}({', '.join(f.mlir for f in fields)})>",
        mask,
        1 if packed else max(field.alignment for field in fields),
        "__attribute__((packed))" * packed,
    )


def array(element, count):
    mlir = f"!llvm.struct<(!llvm.array<{count} x {element.mlir}>)>"
    members = f"{element.cpp} data[{count}];"
    return record(members, mlir, element.mask * count, element.alignment)


def vector(element, count):
    """Like CUDA's float4."""
    mask = element.mask * count
    members = f"{element.cpp} {', '.join(f'm{i}' for i in range(count))};"
    mlir = f"vector<{count}x{element.mlir}>"
    return record(members, mlir, mask, len(mask), f"alignas({len(mask)})")


def byval(pointee):
    return replace(pointee, byval=f"llvm.byval = {pointee.mlir}")


def aligned(pointee, alignment):
    """By address, with an `llvm.align` above the type's own."""
    attribute = f"alignas({alignment})"
    raised = record(
        f"{pointee.cpp} m;", pointee.mlir, pointee.mask, alignment, attribute
    )
    return replace(raised, byval=f"{byval(pointee).byval}, llvm.align = {alignment}")


BOOL = scalar("bool", "i1", 1)
I8 = scalar("signed char", "i8", 1)
I16 = scalar("short", "i16", 2)
I32 = scalar("int", "i32", 4)
I64 = scalar("long", "i64", 8)
I128 = scalar("__int128", "i128", 16)
F32 = scalar("float", "f32", 4)
F64 = scalar("double", "f64", 8)
PTR = scalar("void *", "!llvm.ptr", 8)
F16 = record("unsigned short bits;", "f16", "xx", 2)
BF16 = record("unsigned short bits;", "bf16", "xx", 2)
C32 = record("float real, imag;", "complex<f32>", "x" * 8, 4)
C64 = record("double real, imag;", "complex<f64>", "x" * 16, 8)
FLOAT4 = vector(F32, 4)
INTS = struct(I64, I64)
FLOATS = struct(F64, F64)
MIXED = struct(I32, F64)
LARGE = struct(I8, F64, I16, I64, F32)

SIGNATURES = {
    "nothing": [],
    "small_integers": [BOOL, I8, I16, BOOL, I32, I64, I8, BOOL, I16],
    "floats": [F16, F32, BF16, F64, F16, PTR],
    "vectors": [I8, vector(F32, 2), FLOAT4, vector(I32, 4), vector(F64, 2), I8],
    "narrow_vectors": [vector(I8, 2), vector(I8, 4), vector(I16, 4), vector(F16, 2)],
    "wide_vectors": [I8, vector(F64, 4), vector(F32, 8), vector(I64, 4), I8],
    "complexes": [C32, I8, C64, F32],
    "tiny_structs": [struct(I8), array(I8, 3), struct(I8, I16), array(I8, 7), I8],
    "float_structs": [struct(F32), array(F32, 3), FLOATS, array(F64, 3), F32],
    "mixed_structs": [MIXED, struct(F64, I8), struct(F32, I32), struct(F32, F32, I32)],
    "odd_structs": [array(I8, 9), struct(F32, F64), array(F32, 5), struct(F16, F32)],
    "nested_structs": [struct(struct(F32, F32), F32), struct(I8, struct(I16, PTR))],
    "large_structs": [I8, LARGE, F32, byval(LARGE), byval(array(I8, 17)), I32],
    "by_address": [byval(struct(I16)), byval(MIXED), byval(array(F32, 3)), byval(INTS)],
    "packed_structs": [
        struct(I8, I32, packed=True),
        byval(struct(I8, F64, I16, packed=True)),
        struct(I32, I32, I8, packed=True),
        I16,
    ],
    "raised_packed": [I8, aligned(struct(I32, I64, I32, packed=True), 8), PTR],
    "over_aligned": [I8, aligned(INTS, 16), I8, aligned(array(I32, 8), 32), I32],
    "over_aligned_floats": [F32, aligned(array(F32, 4), 16), aligned(FLOATS, 16)],
    "many_integers": [I64, I32, I16, I8, PTR] * 3,
    "many_floats": [F32, F64] * 6 + [I32],
    # A struct that does not fit leaves the last register to a later argument.
    "last_integer_register": [I64] * 5 + [INTS, I32, MIXED, INTS, F64, I8],
    "last_float_register": [F64] * 7 + [FLOATS, F32, MIXED, FLOAT4, I32, C32],
    "structs_on_the_stack": [I64] * 8 + [struct(I8), array(I8, 3), vector(I32, 4), F16],
    "wide_integers": [I8, I128, I128, I128, I32, I128, struct(I128), I8],
    "wide_integer_last": [I64] * 5 + [I128, I64, I64, I128, INTS],
    "at_the_limit": [I32, byval(array(I32, 32760 // 4))],
}


def offset_of(index):
    """Where an argument's value lies in its launch's data."""
    return 64 * index


def write_main(signatures):
    """C that gives each launch its data, and the recorder its masks."""
    generator = random.Random(4)
    text = '#include "recorder.h"\n'
    rows = calls = ""
    for name, types in signatures.items():
        size = offset_of(len(types)) + sum(len(type.mask) for type in types) + 1
        data = [generator.randrange(256) for _ in range(size)]
        for index, type in enumerate(types):
            if type == BOOL:
                data[offset_of(index)] = 1 - index % 2
        masks = "".join(f'"{type.mask}", ' for type in types)
        text += f"""
_Alignas(64) static unsigned char {name}_data[] = {{{str(data)[1:-1]}}};
static const char *const {name}_masks[] = {{{masks}0}};
void launch_{name}(void *, void *);"""
        rows += f'{{"{name}", {name}_masks}},\n'
        calls += f"launch_{name}({name}_data, (void *)0x5000);\n"
    return f"""{text}
const struct Signature signatures[] = {{{rows}{{0, 0}}}};
int main(void) {{ {calls} }}
"""


def write_cpp_kernels(signatures, defined):
    text = "\n".join(RECORDS) + '\nextern "C" {\n'
    for name, types in signatures.items():
        parameters = ", ".join(type.cpp for type in types)
        text += f"__global__ void {name}({parameters}){' {}' if defined else ';'}\n"
    if defined:
        text += "__device__ int counters[5];\n__constant__ double weights[3];\n"
    return text + "}\n"


def write_cpp_launches(signatures):
    text = """
struct Any {
  const char *bytes;
  template <typename T> operator T() const {
    T value;
    __builtin_memcpy(&value, bytes, sizeof value);
    return value;
  }
};
"""
    for name, types in signatures.items():
        values = ", ".join(f"Any{{data + {offset_of(i)}}}" for i in range(len(types)))
        text += f"""
extern "C" void launch_{name}(const char *data, void *stream) {{
  {name}<<<dim3{{70000, 2, 3}}, dim3{{4, 5, 6}}, 256, stream>>>({values});
}}"""
    return text


def load(index, type):
    """Defines %v<index>."""
    at = f"llvm.getelementptr %data[{offset_of(index)}] : (!llvm.ptr) -> !llvm.ptr, i8"
    if type.byval:
        return f"%v{index} = {at}"
    if not type.mlir.startswith("complex"):
        return f"%p{index} = {at}\n%v{index} = llvm.load %p{index} : !llvm.ptr -> {type.mlir}"
    pair = f"!llvm.array<2 x {type.mlir[len('complex<') : -1]}>"
    return f"""%p{index} = {at}
%pair{index} = llvm.load %p{index} : !llvm.ptr -> {pair}
%re{index} = llvm.extractvalue %pair{index}[0] : {pair}
%im{index} = llvm.extractvalue %pair{index}[1] : {pair}
%v{index} = complex.create %re{index}, %im{index} : {type.mlir}"""


def write_mlir(signatures, defined, launches, indirect=False):
    kernels = host = ""
    if defined:
        kernels = """
memref.global @counters : memref<5xi32> = dense<0> {kl.export}
memref.global @weights : memref<3xf64, 4> = dense<0.0> {kl.export}
"""
    for name, types in signatures.items():
        parameters = ", ".join(
            f"%a{index}: {type.passed} {{{type.byval}}}"
            for index, type in enumerate(types)
        )
        kernels += (
            f"gpu.func @{name}({parameters}) kernel attributes {{kl.export}} {{ gpu.return }}\n"
            if defined
            else f"func.func private @{name}({parameters}) attributes {{gpu.kernel}}\n"
        )
        callee = f"@kernels::@{name}"
        loads = ""
        # A !kl.kernel takes structs as values, and the largest would compile slowly.
        # Its type cannot hold an `llvm.align`.
        is_realigned = any("llvm.align" in type.byval for type in types)
        if indirect and name != "at_the_limit" and not is_realigned:
            types = [replace(type, byval="") for type in types]
            listed = ", ".join(type.mlir for type in types)
            loads = f"%kernel = kl.kernel_ref {callee} : !kl.kernel<({listed})>\n"
            callee = "%kernel"
        loads += "\n".join(load(index, type) for index, type in enumerate(types))
        values = ", ".join(f"%v{index}" for index in range(len(types)))
        passed = ", ".join(type.passed for type in types)
        host += f"""
func.func @launch_{name}(%data: !llvm.ptr, %stream: !kl.stream) {{
{loads}
%config = kl.configure grid(70000, 2, 3) block(4, 5, 6) shared(256) stream(%stream)
%status = kl.launch {callee}<<<%config>>>({values}) : ({passed}) -> i32
return
}}"""
    return f"gpu.module @kernels {{\n{kernels}}}\n{host if launches else ''}\n"
