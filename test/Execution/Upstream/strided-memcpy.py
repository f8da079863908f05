# Copies between views that are not contiguous, in each direction, leave the gaps alone.
import itertools

SHAPE = (3, 4, 6)
WHOLE = "memref<3x4x6xi16>"
OPEN = "memref<?x?x?xi16, strided<[?, ?, ?], offset: ?>>"
FILL = -1

# A label, the sizes, and the offsets and steps of the source and of the target.
CASES = [
    ("rows", (1, 3, 4), ((1, 1, 2), (1, 1, 1)), ((2, 0, 1), (1, 1, 1))),
    ("box", (2, 2, 3), ((1, 1, 2), (1, 2, 1)), ((0, 2, 0), (2, 1, 1))),
    ("scattered", (2, 2, 2), ((0, 0, 1), (2, 3, 4)), ((1, 1, 0), (1, 1, 3))),
    ("whole planes", (2, 4, 6), ((1, 0, 0), (1, 1, 1)), ((0, 0, 0), (1, 1, 1))),
    ("nothing", (2, 0, 3), ((0, 0, 0), (1, 1, 1)), ((0, 0, 0), (1, 1, 2))),
]
PLACES = [("host", "device"), ("device", "host"), ("device", "device")]


def layout(offsets, steps):
    strides = (SHAPE[1] * SHAPE[2], SHAPE[2], 1)
    offset = sum(o * s for o, s in zip(offsets, strides))
    return offset, [step * stride for step, stride in zip(steps, strides)]


def addresses(sizes, view):
    offset, strides = layout(*view)
    points = itertools.product(*map(range, sizes))
    return [offset + sum(i * s for i, s in zip(point, strides)) for point in points]


def view(name, buffer, sizes, offsets, steps):
    offset, strides = layout(offsets, steps)
    shape = "x".join(map(str, sizes))
    type = f"memref<{shape}xi16, strided<{strides}, offset: {offset}>>"
    print(f"""{name} = memref.subview {buffer}{list(offsets)} {list(sizes)} {list(steps)}
    : {WHOLE} to {type}
{name}_open = memref.cast {name} : {type} to {OPEN}""")
    return type


print(f"""memref.global "private" constant @ramp : memref<72xi16> = dense<{list(range(72))}>

func.func private @copy_open(%to: {OPEN}, %from: {OPEN}) attributes {{no_inline}} {{
  %start = gpu.wait async
  %done = gpu.memcpy async [%start] %to, %from : {OPEN}, {OPEN}
  gpu.wait [%done]
  return
}}

func.func private @show_and_clear(%target: {WHOLE}) {{
  %c0 = arith.constant 0 : index
  %copy = memref.alloca() : {WHOLE}
  gpu.memcpy %copy, %target : {WHOLE}, {WHOLE}
  %flat = memref.collapse_shape %copy [[0, 1, 2]] : {WHOLE} into memref<72xi16>
  %values = vector.load %flat[%c0] : memref<72xi16>, vector<72xi16>
  vector.print %values : vector<72xi16>
  func.call @clear(%target) : ({WHOLE}) -> ()
  return
}}

memref.global "private" constant @blank : {WHOLE} = dense<{FILL}>
func.func private @clear(%target: {WHOLE}) {{
  %blank = memref.get_global @blank : {WHOLE}
  gpu.memcpy %target, %blank : {WHOLE}, {WHOLE}
  return
}}

func.func @main() {{
%ramp = memref.get_global @ramp : memref<72xi16>
%host_source = memref.expand_shape %ramp [[0, 1, 2]] output_shape {list(SHAPE)}
    : memref<72xi16> into {WHOLE}
%device_source = gpu.alloc() : {WHOLE}
gpu.memcpy %device_source, %host_source : {WHOLE}, {WHOLE}
%host_target = memref.alloca() : {WHOLE}
%device_target = gpu.alloc() : {WHOLE}
call @clear(%host_target) : ({WHOLE}) -> ()
call @clear(%device_target) : ({WHOLE}) -> ()""")
for n, (case, (source, target)) in enumerate(itertools.product(CASES, PLACES)):
    label, sizes, from_view, to_view = case
    moved = dict(zip(addresses(sizes, to_view), addresses(sizes, from_view)))
    show = f"""call @show_and_clear(%{target}_target) : ({WHOLE}) -> ()
// OUT: ( {", ".join(str(moved.get(at, FILL)) for at in range(72))} )"""
    print(f"// {label}, from the {source} to the {target}")
    from_type = view(f"%from{n}", f"%{source}_source", sizes, *from_view)
    to_type = view(f"%to{n}", f"%{target}_target", sizes, *to_view)
    print(f"gpu.memcpy %to{n}, %from{n} : {to_type}, {from_type}\n{show}")
    print(
        f"call @copy_open(%to{n}_open, %from{n}_open) : ({OPEN}, {OPEN}) -> ()\n{show}"
    )
print("return\n}")
