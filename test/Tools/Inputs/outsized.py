"""Prints a module that is deep or large in one way: outsized.py KIND SIZE."""

import sys

kind, n = sys.argv[1], int(sys.argv[2])


def kernel(parameters: str, body: str = "") -> str:
    return f"gpu.module @m {{ gpu.func @k({parameters}) kernel {{\n{body}\ngpu.return }} }}"


def nest(opening: str, middle: str, closing: str) -> str:
    return f"{opening}\n" * n + middle + f"{closing}\n" * n


def aliases(sigil: str, first: str, following: str) -> str:
    """Depth with no brackets to count. The last is `last`."""
    names = [f"{sigil}a{i}" for i in range(n)] + [f"{sigil}last"]
    lines = [f"{new} = {following.format(old)}" for old, new in zip(names, names[1:])]
    return "\n".join([f"{names[0]} = {first}", *lines, ""])


def affine(expression: str) -> str:
    return f"""func.func @f(%i: index, %j: index) -> index {{
      %r = affine.apply affine_map<(i)[j] -> ({expression})>(%i)[%j]
      return %r : index
    }}"""


def copy(type: str) -> str:
    body = f"%v = llvm.load %p : !llvm.ptr -> {type}\nllvm.store %v, %q : {type}, !llvm.ptr"
    return kernel("%p: !llvm.ptr, %q: !llvm.ptr", body)


def with_attribute(value: str) -> str:
    return f"func.func private @f() attributes {{some.attribute = {value}}}"


def with_location(value: str) -> str:
    return kernel("", f"gpu.barrier loc({value})")


MODULES = {
    "regions": lambda: kernel("%c: i1", nest("scf.if %c {", "gpu.barrier", "}")),
    "modules": lambda: nest("module {", "", "}"),
    "types": lambda: copy("!llvm." + nest("array<1 x", "i32", ">")),
    "attributes": lambda: with_attribute(nest("[", "", "]")),
    "locations": lambda: with_location(nest('"name"(', "unknown", ")")),
    "parentheses": lambda: affine(nest("(", "i", ")")),
    "negations": lambda: affine(nest("-", "i", "")),
    "divisions": lambda: affine(nest("", "i", " floordiv j")),
    "type-aliases": lambda: aliases("!", "i32", "!llvm.array<1 x {}>") + copy("!last"),
    "attribute-aliases": lambda: aliases("#", "[]", "[{}]") + with_attribute("#last"),
    "location-aliases": lambda: (
        aliases("#", 'loc("a":1:1)', 'loc(callsite({} at "b":1:1))')
        + with_location("#last")
    ),
    "doubling": lambda: aliases("!", "i8", "!llvm.struct<({0}, {0})>") + copy("!last"),
    "vector": lambda: copy(f"vector<{n}xi8>"),
    "array": lambda: copy(f"!llvm.array<{n} x i8>"),
    "integer": lambda: copy(f"i{n}"),
    "rank": lambda: kernel(f"%m: memref<{'?x' * n}f32>"),
    "parameters": lambda: kernel(",\n".join(f"%a{i}: i64" for i in range(n))),
    "global": lambda: f"memref.global @g : memref<{n}x{n}xf32> = dense<1.0>",
}
print(MODULES[kind]())
