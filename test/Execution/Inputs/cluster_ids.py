"""Builds a program in which each block prints all of its cluster indices."""

import itertools
import math

OPS = (
    "block_id",
    "cluster_id",
    "cluster_block_id",
    "cluster_dim",
    "cluster_dim_blocks",
)


def model(block, cluster, grid):
    yield from block
    yield from (b // c for b, c in zip(block, cluster))
    yield from (b % c for b, c in zip(block, cluster))
    yield from (g // c for g, c in zip(grid, cluster))
    yield from cluster


def spell(items):
    return ", ".join(map(str, items))


def print_kernel(name, cluster, way):
    attributes = []
    if way == "attribute":
        attributes.append(f"kl.cluster_dims = #kl.cluster_dims<{spell(cluster)}>")
    if math.prod(cluster) > 8 and way != "upstream":
        attributes.append("kl.non_portable_cluster")
    print(f"gpu.func @{name}() kernel attributes {{{spell(attributes)}}} {{")
    names = [f"%{op}_{dim}" for op in OPS for dim in "xyz"]
    for op, dim in itertools.product(OPS, "xyz"):
        print(f"%{op}_{dim} = gpu.{op} {dim}")
    text = " ".join(["%lld"] * len(names))
    print(f'gpu.printf "{text}\\n", {spell(names)} : {spell(["index"] * len(names))}')
    print("gpu.return\n}")


def print_launcher(name, cluster, grid, way):
    print(f"func.func @{name}(%x: index, %y: index, %z: index) {{")
    if way == "upstream":
        for size in {1, *cluster, *grid}:
            print(f"%c{size} = arith.constant {size} : index")
        clusters, blocks = (spell(f"%c{n}" for n in dims) for dims in (cluster, grid))
        print(f"gpu.launch_func @kernels::@{name} clusters in ({clusters})")
        print(f"blocks in ({blocks}) threads in (%c1, %c1, %c1)")
    else:
        sizes = "%x, %y, %z" if way == "run time" else spell(cluster)
        clause = "" if way == "attribute" else f"cluster({sizes})"
        print(f"%config = kl.configure grid({spell(grid)}) block(1) {clause}")
        print(f"kl.launch @kernels::@{name}<<<%config>>>() : () -> ()")
    print("kl.synchronize\nreturn\n}")


def print_program(cases):
    """A case is a cluster, a grid, and the way in which the cluster is given."""
    print("gpu.module @kernels {")
    for n, (cluster, _, way) in enumerate(cases):
        print_kernel(f"case{n}", cluster, way)
    print("}")
    for n, case in enumerate(cases):
        print_launcher(f"case{n}", *case)
    print("func.func @main() {")
    for size in range(1, 17):
        print(f"%c{size} = arith.constant {size} : index")
    for n, (cluster, grid, way) in enumerate(cases):
        print(f'vector.print str "{way}\\n"\n// OUT: {way}')
        sizes = spell(f"%c{size}" for size in cluster)
        print(f"call @case{n}({sizes}) : (index, index, index) -> ()")
        for block in itertools.product(*map(range, grid)):
            print("// OUT-ANY:", *model(block, cluster, grid))
    print("return\n}")
