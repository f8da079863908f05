# Shuffles stay where they were written: neither merged nor sunk into a branch.

from program import Program

program = Program()
THREADS = range(64)
values = [100 + t for t in THREADS]

k = program.kernel("the same shuffle on both sides")
is_odd = k.input([t % 2 for t in THREADS], "i1")
mask = k.input([0x55555555 << t % 2 for t in THREADS], "i32")
shuffle = f"kl.shuffle xor {k.input(values, 'i32')}, {k.constant(2)} mask({mask} : i32)"
k.emit(f"""
cf.cond_br {is_odd}, ^odd, ^even
^odd:
%a, %a_ok = {shuffle} : i32
cf.br ^join(%a : i32)
^even:
%b, %b_ok = {shuffle} : i32
cf.br ^join(%b : i32)
^join(%result: i32):""")
k.expect("%result", "i32", [values[t ^ 2] for t in THREADS])

for op in ("kl.shuffle idx {}, {} : i32", "gpu.shuffle idx {}, {}, {} : i32"):
    k = program.kernel(f"{op.split()[0]} that one lane uses")
    result, _ = k.op2(op.format(k.input(values, "i32"), k.constant(9), k.constant(32)))
    with k.only({3}):
        k.expect(result, "i32", [values[9] if t == 3 else None for t in THREADS])

program.print()
