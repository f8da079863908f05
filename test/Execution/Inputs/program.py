"""Builds a program whose kernels' results are compared with a model's.

Inputs come from a table, so nothing folds. A kernel stores one row of results
for each `expect`, and the host prints how many are wrong, after the first few
as (row, thread, actual, expected). Comments in the program name the rows.
"""

import contextlib
import itertools
import struct
import sys

CHIP = sys.argv[1]
WAVE = 64 if CHIP.startswith("gfx9") or CHIP.endswith(":wave64") else 32

UNJUDGED = 0x5EED_0BAD_5EED_0BAD
FLOAT_FORMATS = {"f16": "<e", "f32": "<f", "f64": "<d"}


def bit_width(type):
    return 64 if type == "index" else int(type.lstrip("ibf"))


def is_float(type):
    return "f" in type


def signed(value, bits):
    return (value + 2 ** (bits - 1)) % 2**bits - 2 ** (bits - 1)


def to_bits(value, type):
    """A float stands for its value, and an int for the bits themselves."""
    if not isinstance(value, float):
        return value % 2 ** bit_width(type)
    if type == "bf16":
        wide = to_bits(value, "f32")
        return (wide + 0x7FFF + (wide >> 16 & 1)) >> 16
    return int.from_bytes(struct.pack(FLOAT_FORMATS[type], value), "little")


def rounded(value, type):
    bits = to_bits(value, type)
    if type == "bf16":
        bits, type = bits << 16, "f32"
    data = bits.to_bytes(bit_width(type) // 8, "little")
    return struct.unpack(FLOAT_FORMATS[type], data)[0]


class Kernel:
    """Its code may use the indices %thread (in the block), %block and %global."""

    def __init__(self, program, label, block, blocks, ulps):
        self.program = program
        self.label, self.block, self.blocks, self.ulps = label, block, blocks, ulps
        self.threads = block[0] * block[1] * block[2]
        self.lines, self.constants, self.expected = [], {}, []
        self.names = (f"%v{number}" for number in itertools.count())

    def emit(self, text):
        self.lines.append(text)

    def op(self, text):
        name = next(self.names)
        self.emit(f"{name} = {text}")
        return name

    def op2(self, text):
        first, second = next(self.names), next(self.names)
        self.emit(f"{first}, {second} = {text}")
        return first, second

    def constant(self, value, type="i32"):
        key = f"{signed(value, bit_width(type))} : {type}"
        if key not in self.constants:
            self.constants[key] = next(self.names)
        return self.constants[key]

    def input(self, values, type, by="%thread"):
        """Loads `values[by]`."""
        start = self.constant(self.program.add_inputs(values, type), "index")
        at = self.op(f"arith.addi {start}, {by} : index")
        value = self.op(f"memref.load %in[{at}] : memref<?xi64>")
        bits = bit_width(type)
        if bits < 64:
            value = self.op(f"arith.trunci {value} : i64 to i{bits}")
        if type == "index":
            return self.op(f"arith.index_cast {value} : i64 to index")
        if is_float(type):
            return self.op(f"arith.bitcast {value} : i{bits} to {type}")
        return value

    def expect(self, value, type, results, note=""):
        """Takes a result for each thread of the grid; None allows anything."""
        assert len(results) == self.threads * self.blocks
        self.emit(f"// row {len(self.expected) // len(results)}: {note}")
        bits = bit_width(type)
        if type == "index":
            value = self.op(f"arith.index_cast {value} : index to i64")
        elif is_float(type):
            value = self.op(f"arith.bitcast {value} : {type} to i{bits}")
        if bits < 64:
            value = self.op(f"arith.extui {value} : i{bits} to i64")
        start = self.constant(len(self.expected), "index")
        at = self.op(f"arith.addi {start}, %global : index")
        self.emit(f"memref.store {value}, %out[{at}] : memref<?xi64>")
        self.expected += [UNJUDGED if r is None else to_bits(r, type) for r in results]

    @contextlib.contextmanager
    def when(self, condition):
        self.emit(f"scf.if {condition} {{")
        yield
        self.emit("}")

    def only(self, threads):
        """The other threads of each block branch around the body."""
        return self.when(self.input([t in threads for t in range(self.threads)], "i1"))

    def keep(self, threads):
        """The other threads of each block exit."""
        stays = self.input([t in threads for t in range(self.threads)], "i1")
        self.emit(f"cf.cond_br {stays}, ^stay, ^exit\n^exit:\ngpu.return\n^stay:")

    def definition(self, name):
        constants = [f"{n} = arith.constant {c}" for c, n in self.constants.items()]
        body = "\n".join(constants + self.lines)
        x, y, _ = self.block
        return f"""// {self.label}
gpu.func @{name}(%in: memref<?xi64>, %out: memref<?xi64>) kernel {{
%x = gpu.thread_id x
%y = gpu.thread_id y
%z = gpu.thread_id z
%block = gpu.block_id x
%thread = affine.apply affine_map<(x, y, z) -> (x + {x} * (y + {y} * z))>(%x, %y, %z)
%global = affine.apply affine_map<(t, b) -> (t + {self.threads} * b)>(%thread, %block)
{body}
gpu.return
}}"""

    def call(self, name):
        return f"""kl.launch @kernels::@{name}<<<%{name}_config>>>(%in, %{name}_out)
    : (memref<?xi64>, memref<?xi64>) -> ()"""

    def launch(self, name):
        block = ", ".join(map(str, self.block))
        return f"""// OUT: {self.label}, wrong: 0
{load_table(name, self.expected)}
%{name}_row = arith.constant {self.threads * self.blocks} : index
%{name}_ulps = arith.constant {self.ulps} : i64
%{name}_out = call @allocate(%{name}) : (memref<?xi64>) -> memref<?xi64>
%{name}_config = kl.configure grid({self.blocks}) block({block})
{self.call(name)}
%{name}_wrong = call @compare(%{name}_out, %{name}, %{name}_row, %{name}_ulps)
    : (memref<?xi64>, memref<?xi64>, index, i64) -> index
vector.print str "{self.label}, wrong: "
vector.print %{name}_wrong : index"""


class ForeignKernel(Kernel):
    """A kernel in the program's device code that takes two plain pointers."""

    def definition(self, name):
        return ""

    def call(self, name):
        space = "!llvm.ptr" if CHIP.startswith("sm_") else "!llvm.ptr<1>"
        pointers = []
        for buffer in ("%in", f"%{name}_out"):
            at = f"%{name}_{len(pointers)}"
            self.emit(f"""{at}_index = memref.extract_aligned_pointer_as_index {buffer}
    : memref<?xi64> -> index
{at}_bits = arith.index_cast {at}_index : index to i64
{at} = llvm.inttoptr {at}_bits : i64 to {space}""")
            pointers.append(at)
        self.emit(f"""kl.launch @kernels::@{self.label}<<<%{name}_config>>>
    ({", ".join(pointers)}) : ({space}, {space}) -> ()""")
        return "\n".join(self.lines)


def define_table(name, values):
    data = struct.pack(f"<{len(values)}Q", *values).hex()
    type = f"memref<{len(values)}xi64>"
    return f'memref.global "private" constant @{name} : {type} = dense<"0x{data}">'


def load_table(name, values):
    type = f"memref<{len(values)}xi64>"
    return f"""%{name}_table = memref.get_global @{name} : {type}
%{name} = memref.cast %{name}_table : {type} to memref<?xi64>"""


HOST_FUNCTIONS = f"""
func.func private @allocate(%like: memref<?xi64>) -> memref<?xi64> {{
  %c0 = arith.constant 0 : index
  %unwritten = arith.constant 0x5A5A5A5A5A5A5A5A : i64
  %size = memref.dim %like, %c0 : memref<?xi64>
  %buffer = kl.alloc(%size) : memref<?xi64>
  kl.memset %buffer, %unwritten : memref<?xi64>, i64
  return %buffer : memref<?xi64>
}}

func.func private @compare(%device: memref<?xi64>, %expected: memref<?xi64>,
                           %row_size: index, %ulps: i64) -> index {{
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %most_shown = arith.constant 4 : index
  %unjudged = arith.constant {UNJUDGED} : i64
  %size = memref.dim %expected, %c0 : memref<?xi64>
  %actual = memref.alloc(%size) : memref<?xi64>
  kl.memcpy %actual, %device : memref<?xi64>, memref<?xi64>
  kl.free %device : memref<?xi64>
  kl.synchronize
  %total = scf.for %i = %c0 to %size step %c1 iter_args(%count = %c0) -> index {{
    %got = memref.load %actual[%i] : memref<?xi64>
    %want = memref.load %expected[%i] : memref<?xi64>
    %high = arith.maxui %got, %want : i64
    %low = arith.minui %got, %want : i64
    %distance = arith.subi %high, %low : i64
    %differs = arith.cmpi ugt, %distance, %ulps : i64
    %judged = arith.cmpi ne, %want, %unjudged : i64
    %wrong = arith.andi %differs, %judged : i1
    %early = arith.cmpi ult, %count, %most_shown : index
    %shown = arith.andi %wrong, %early : i1
    scf.if %shown {{
      %row = arith.divui %i, %row_size : index
      %thread = arith.remui %i, %row_size : index
      %r = arith.index_cast %row : index to i64
      %t = arith.index_cast %thread : index to i64
      %report = vector.from_elements %r, %t, %got, %want : vector<4xi64>
      vector.print %report : vector<4xi64>
    }}
    %step = arith.index_castui %wrong : i1 to index
    %next = arith.addi %count, %step : index
    scf.yield %next : index
  }}
  memref.dealloc %actual : memref<?xi64>
  return %total : index
}}"""


class Program:
    def __init__(self):
        self.kernels, self.inputs, self.device_code = [], [0], []

    def kernel(self, label, block=64, blocks=1, ulps=0):
        """Results may be off by `ulps` units in the last place."""
        block = (block, 1, 1) if isinstance(block, int) else block
        self.kernels.append(Kernel(self, label, block, blocks, ulps))
        return self.kernels[-1]

    def foreign_kernel(self, name, threads, blocks, results):
        self.kernels.append(ForeignKernel(self, name, (threads, 1, 1), blocks, 0))
        self.kernels[-1].expected = [UNJUDGED if r is None else r for r in results]

    def add_inputs(self, values, type):
        """Returns where they start in the table."""
        self.inputs += [to_bits(value, type) for value in values]
        return len(self.inputs) - len(values)

    def print(self):
        kernels = {f"k{number}": k for number, k in enumerate(self.kernels)}
        print("gpu.module @kernels {", *self.device_code, sep="\n")
        for name, kernel in kernels.items():
            assert set(kernel.expected) - {UNJUDGED}, f"{kernel.label} judges nothing"
            print(kernel.definition(name))
        print("}", HOST_FUNCTIONS, define_table("inputs", self.inputs), sep="\n")
        for name, kernel in kernels.items():
            print(define_table(name, kernel.expected))
        print("func.func @main() {", load_table("inputs", self.inputs), sep="\n")
        print("%in = call @allocate(%inputs) : (memref<?xi64>) -> memref<?xi64>")
        print("kl.memcpy %in, %inputs : memref<?xi64>, memref<?xi64>")
        for name, kernel in kernels.items():
            print(kernel.launch(name))
        print("kl.free %in : memref<?xi64>\nreturn\n}")
