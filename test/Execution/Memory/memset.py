# Fills that repeat one byte and fills that do not, of whole buffers and of views.

ROWS, COLUMNS = 3, 5
FILLS = [
    ("i8", 7, -1),
    ("i16", 257, 258),
    ("i32", -1, 1),
    ("i64", 2**40 + 3, 0),
    ("index", 0, 5),
    ("f16", 0.0, 1.5),
    ("bf16", 2.0, -0.0),
    ("f32", -0.0, 0.0),
    ("f64", 0.0, -2.25),
]
# Rows and columns: contiguous at an offset, with gaps, and one element.
VIEWS = [
    (range(1, 3), range(5)),
    (range(0, 3, 2), range(1, 5, 2)),
    (range(2, 3), range(3, 4)),
]


def show(value):
    if isinstance(value, list):
        return f"( {', '.join(map(show, value))} )"
    return f"{value:g}" if isinstance(value, float) else str(value)


def print_function(name, type, outer, inner, rows, columns):
    whole = f"memref<{ROWS}x{COLUMNS}x{type}>"
    strides = [rows.step * COLUMNS, columns.step]
    layout = f"strided<{strides}, offset: {rows.start * COLUMNS + columns.start}>"
    view = f"memref<{len(rows)}x{len(columns)}x{type}, {layout}>"
    vector = f"vector<{ROWS}x{COLUMNS}x{type}>"
    result = [
        [inner if r in rows and c in columns else outer for c in range(COLUMNS)]
        for r in range(ROWS)
    ]
    print(f"""func.func @{name}() {{
  %c0 = arith.constant 0 : index
  %outer = arith.constant {outer} : {type}
  %inner = arith.constant {inner} : {type}
  %buffer = kl.alloc() : {whole}
  %host = memref.alloca() : {whole}
  %view = memref.subview %buffer{[rows.start, columns.start]}
      {[len(rows), len(columns)]} {[rows.step, columns.step]} : {whole} to {view}
  kl.memset %buffer, %outer : {whole}, {type}
  kl.memset %view, %inner : {view}, {type}
  kl.memcpy %host, %buffer : {whole}, {whole}
  kl.free %buffer : {whole}
  kl.synchronize
  %all = vector.transfer_read %host[%c0, %c0], %outer : {whole}, {vector}
  vector.print %all : {vector}
  // OUT: {show(result)}
  return
}}""")


cases = [(*fill, *view) for fill in FILLS for view in VIEWS]
for number, case in enumerate(cases):
    print_function(f"fill{number}", *case)
print("func.func @main() {")
for number in range(len(cases)):
    print(f"call @fill{number}() : () -> ()")
print("return\n}")
