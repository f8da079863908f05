# Vectors of awkward sizes, each between two bytes that show any misplacement.

import itertools

VECTORS = [
    ("i8", [3]),
    ("i16", [5]),
    ("i32", [1]),
    ("i32", [3]),
    ("i64", [4]),
    ("index", [2]),
    ("f16", [2]),
    ("bf16", [3]),
    ("f32", [4]),
    ("f64", [3]),
    ("i1", [5]),
    ("i32", [2, 3]),
]

kernels, launches = [], []
for n, (part, shape) in enumerate(VECTORS):
    type = f"vector<{'x'.join(map(str, shape))}x{part}>"
    positions = list(itertools.product(*map(range, shape)))
    values = [i % 2 if part == "i1" else 10 + i for i in range(len(positions))]
    kernels.append(f"gpu.func @k{n}(%before: i8, %v: {type}, %after: i8) kernel {{")
    launches.append(f"// OUT: {type}: 7 {' '.join(map(str, values))} 9")
    kernels.append("%first = arith.extui %before : i8 to i64")
    kernels.append("%last = arith.extui %after : i8 to i64")
    for i, (at, value) in enumerate(zip(positions, values)):
        widen = (
            "fptosi" if "f" in part else "index_cast" if part == "index" else "extui"
        )
        cast = f"arith.{'bitcast' if part == 'i64' else widen} %e{i} : {part} to i64"
        kernels.append(f"%e{i} = vector.extract %v{list(at)} : {part} from {type}")
        kernels.append(f"%w{i} = {cast}")
        literal = float(value) if "f" in part else value
        launches.append(f"%k{n}_{i} = arith.constant {literal} : {part}")
    shown = ["%first", *(f"%w{i}" for i in range(len(values))), "%last"]
    kernels.append(
        f'gpu.printf "{type}:{" %lld" * len(shown)}\\n", {", ".join(shown)}'
        f" : {', '.join(['i64'] * len(shown))}\ngpu.return\n}}"
    )
    parts = ", ".join(f"%k{n}_{i}" for i in range(len(values)))
    launches.append(f"""%k{n} = vector.from_elements {parts} : {type}
kl.launch @kernels::@k{n}<<<%config>>>(%c7, %k{n}, %c9) : (i8, {type}, i8) -> ()
kl.synchronize""")

print("gpu.module @kernels {", *kernels, "}", sep="\n")
print("""func.func @main() {
%c7 = arith.constant 7 : i8
%c9 = arith.constant 9 : i8
%config = kl.configure grid(1) block(1)""")
print(*launches, "return\n}", sep="\n")
