"""Builds a program whose launches turn matrices into one that a model predicts.

Elements are small integers, so every sum is exact in any type and order. The host
prints how many elements are wrong, after the first few as (index, actual, expected).
"""

import random
from dataclasses import dataclass

UNWRITTEN = -77
SHARED = "#gpu.address_space<workgroup>"

_random = random.Random(1)


@dataclass
class Matrix:
    element: str
    rows: list

    @staticmethod
    def random(element, height, width, limit=3):
        return Matrix.of(
            element, height, width, lambda r, c: _random.randint(-limit, limit)
        )

    @staticmethod
    def of(element, height, width, function):
        rows = [[function(r, c) for c in range(width)] for r in range(height)]
        return Matrix(element, rows)

    @property
    def shape(self):
        return len(self.rows), len(self.rows[0])

    @property
    def type(self):
        return f"memref<{self.shape[0]}x{self.shape[1]}x{self.element}>"

    def __getitem__(self, at):
        return self.rows[at[0]][at[1]]

    def transposed(self):
        return Matrix(self.element, [list(column) for column in zip(*self.rows)])

    def times(self, other, element):
        columns = other.transposed().rows
        rows = [
            [sum(a * b for a, b in zip(row, column)) for column in columns]
            for row in self.rows
        ]
        return Matrix(element, rows)

    def literal(self, value):
        return str(float(value) if "f" in self.element else value)

    def definition(self, name):
        rows = ", ".join(f"[{', '.join(map(self.literal, r))}]" for r in self.rows)
        return (
            f'memref.global "private" constant @{name} : {self.type} = dense<[{rows}]>'
        )


def shared_array(name, shape, alignment=16):
    """Declares @name, and returns its type."""
    type = f"memref<{shape}, {SHARED}>"
    print(f'memref.global "private" @{name} : {type} {{alignment = {alignment}}}')
    return type


def constants():
    """The index constants %c0 and so on, which every case may use."""
    values = (*range(9), 16, 32, 64, 128)
    return "\n".join(f"%c{n} = arith.constant {n} : index" for n in values)


def launch(body, threads=32, blocks=(1, 1)):
    """The body may use the indices %thread, %bx and %by."""
    return f"""%threads = arith.constant {threads} : index
%blocks_x = arith.constant {blocks[0]} : index
%blocks_y = arith.constant {blocks[1]} : index
gpu.launch blocks(%bx, %by, %bz) in (%gx = %blocks_x, %gy = %blocks_y, %gz = %c1)
    threads(%thread, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1) {{
{body}
gpu.terminator
}}"""


def affine(expression, **operands):
    names, values = ", ".join(operands), ", ".join(operands.values())
    return f"affine.apply affine_map<({names}) -> ({expression})>({values})"


def _comparison(expected):
    type, element = expected.type, expected.element
    height, width = expected.shape
    compare, convert = (
        ("cmpf une", "fptosi") if "f" in element else ("cmpi ne", "extsi")
    )
    return f"""%size = arith.constant {height * width} : index
%width = arith.constant {width} : index
%total = scf.for %i = %c0 to %size step %c1 iter_args(%count = %c0) -> index {{
  %r = arith.divui %i, %width : index
  %c = arith.remui %i, %width : index
  %got = memref.load %actual[%r, %c] : {type}
  %want = memref.load %expected[%r, %c] : {type}
  %wrong = arith.{compare}, %got, %want : {element}
  %early = arith.cmpi ult, %count, %c4 : index
  %shown = arith.andi %wrong, %early : i1
  scf.if %shown {{
    %0 = arith.index_cast %i : index to i64
    %1 = arith.{convert} %got : {element} to i64
    %2 = arith.{convert} %want : {element} to i64
    %report = vector.from_elements %0, %1, %2 : vector<3xi64>
    vector.print %report : vector<3xi64>
  }}
  %step = arith.index_castui %wrong : i1 to index
  %next = arith.addi %count, %step : index
  scf.yield %next : index
}}"""


class Program:
    def __init__(self):
        self.labels = []

    def case(self, label, code, expected, **inputs):
        """`code` finds each input on the device by its name, and fills %out."""
        name = f"case{len(self.labels)}"
        self.labels.append(label)
        type = expected.type
        print(expected.definition(f"{name}_expected"))
        for key, matrix in inputs.items():
            print(matrix.definition(f"{name}_{key}"))
        print(f"// {label}\nfunc.func private @{name}() -> index {{\n{constants()}")
        for key, matrix in inputs.items():
            print(f"""%{key}_table = memref.get_global @{name}_{key} : {matrix.type}
%{key} = gpu.alloc() : {matrix.type}
gpu.memcpy %{key}, %{key}_table : {matrix.type}, {matrix.type}""")
        print(f"""%out = gpu.alloc() : {type}
%unwritten = arith.constant {expected.literal(UNWRITTEN)} : {expected.element}
gpu.memset %out, %unwritten : {type}, {expected.element}
{code}
%actual = memref.alloc() : {type}
gpu.memcpy %actual, %out : {type}, {type}
%expected = memref.get_global @{name}_expected : {type}
{_comparison(expected)}
memref.dealloc %actual : {type}""")
        for key, matrix in {**inputs, "out": expected}.items():
            print(f"gpu.dealloc %{key} : {matrix.type}")
        print("return %total : index\n}")

    def print(self):
        print('func.func @main() {\nvector.print str "started\\n"\n// OUT: started')
        for number, label in enumerate(self.labels):
            print(f"""%{number} = call @case{number}() : () -> index
vector.print str "{label}, wrong: "
vector.print %{number} : index
// OUT: {label}, wrong: 0""")
        print("return\n}")
