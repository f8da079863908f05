# Large variables go around LLVM and the assembler. Every byte must still arrive.

import struct

BYTES = 16 << 10
MODULUS = 2**64

# Element type: bytes. All but i1 and i24 are stored by MLIR as they lie in memory.
TYPES = {
    "i8": 1,
    "i16": 2,
    "i32": 4,
    "i64": 8,
    "index": 8,
    "f16": 2,
    "bf16": 2,
    "f32": 4,
    "f64": 8,
    "f8E4M3FN": 1,
    "complex<f32>": 8,
}


def pattern(size, seed):
    """Starts with 0, unlike a placeholder. The long period still compresses well."""
    return bytes(i * seed % 251 for i in range(size))


def checksum(data):
    words = struct.unpack(f"<{len(data) // 8}Q", data)
    return sum((2 * i + 1) * word for i, word in enumerate(words)) % MODULUS >> 1


variables, resources, device, host = [], [], [], []


def define(element, count, value, data, is_constant=True):
    name, type = f"v{len(variables)}", f"memref<{count}x{element}>"
    kind = "constant" if is_constant else ""
    variables.append(f'memref.global "private" {kind} @{name} : {type} = {value}')
    read = f"""%{name} = memref.get_global @{name} : {type}
%{name}_at = memref.extract_aligned_pointer_as_index %{name} : {type} -> index
%{name}_words = arith.constant {len(data) // 8} : i64
%{name}_sum = func.call @checksum(%{name}_at, %{name}_words) : (index, i64) -> i64"""
    device.append(f"""{read}
gpu.printf "{name} %lld\\n", %{name}_sum : i64
// OUT: {name} {checksum(data)}""")
    host.append(f"{read}\nvector.print %{name}_sum : i64\n// OUT: {checksum(data)}")


def dense(element, size, data, is_constant=True):
    define(element, len(data) // size, f'dense<"0x{data.hex()}">', data, is_constant)


def resource(element, size, data, is_constant=True):
    name = f"r{len(resources)}"
    resources.append(f'{name}: "0x08000000{data.hex()}"')
    define(element, len(data) // size, f"dense_resource<{name}>", data, is_constant)


for seed, (element, size) in enumerate(TYPES.items(), 1):
    dense(element, size, pattern(BYTES, seed))
dense("i8", 1, pattern(BYTES - 8, 20))
dense("i32", 4, pattern(BYTES + 8, 21), is_constant=False)
resource("f32", 4, pattern(BYTES, 22))
resource("i16", 2, pattern(BYTES, 23), is_constant=False)
define("i8", BYTES, "dense<-2>", b"\xfe" * BYTES)
define("f32", BYTES // 4, "dense<-0.0>", struct.pack("<f", -0.0) * (BYTES // 4))
define("i64", BYTES // 8, "dense<0>", bytes(BYTES), is_constant=False)
define("f64", BYTES // 8, "dense<1.5>", struct.pack("<d", 1.5) * (BYTES // 8), False)
define("i1", BYTES, "dense<true>", b"\x01" * BYTES)
flags = [byte % 2 for byte in pattern(BYTES, 24)]
define("i1", BYTES, f"dense<{flags}>", bytes(flags))

# Reads bytes, since a table of them need not be aligned.
CHECKSUM = """
func.func private @checksum(%at: index, %words: i64) -> i64 attributes {no_inline} {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %bits = arith.index_cast %at : index to i64
  %start = llvm.inttoptr %bits : i64 to !llvm.ptr
  %sum = scf.for %i = %zero to %words step %one iter_args(%old = %zero) -> i64 : i64 {
    %place = llvm.getelementptr %start[%i] : (!llvm.ptr, i64) -> !llvm.ptr, i64
    %word = llvm.load %place {alignment = 1} : !llvm.ptr -> i64
    %even = arith.addi %i, %i : i64
    %odd = arith.addi %even, %one : i64
    %term = arith.muli %odd, %word : i64
    %new = arith.addi %old, %term : i64
    scf.yield %new : i64
  }
  %half = arith.shrui %sum, %one : i64
  return %half : i64
}"""

print("gpu.module @kernels {", *variables, CHECKSUM, sep="\n")
print("gpu.func @read() kernel {", *device, "gpu.return\n}\n}", sep="\n")
print(*variables, CHECKSUM, sep="\n")
print("""func.func @main() {
%config = kl.configure grid(1) block(1)
kl.launch @kernels::@read<<<%config>>>() : () -> ()
kl.synchronize""")
print(*host, "return\n}", sep="\n")
print("{-# dialect_resources: {builtin: {", ",\n".join(resources), "}} #-}")
