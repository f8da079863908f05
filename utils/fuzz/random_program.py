"""A random host program around random kernels, and its twin with no GPU in it.

A program is a row of episodes. Each orders its work in one style, and waits only
where the host looks, so a wait that a compiler drops or moves changes the output.
"""

from __future__ import annotations

import contextlib
import dataclasses
import math
import random
from typing import Callable, Iterator

from expressions import random_number
from listing import FLOATS, Listing, Value, names, typed, types
from random_kernel import OWN_ROW, Kernel
from views import COLUMNS, ROWS, Buffer, buffer_type, storage_type

STYLES = ("blocking", "blocking", "blocking", "tokens", "default stream", "stream")
TOKEN = "!gpu.async.token"
MAX_DEPTH = 2
MAX_KERNELS = 5


def buffer_functions(element: str) -> list[str]:
    """`@fill_T` writes values that depend on a seed. `@print_T` prints a digest."""
    code, type = Listing("b"), buffer_type(element)
    buffer, seed = Value("%buffer", type), Value("%seed", "index")
    code.emit(f"func.func private @fill_{element}({typed([buffer, seed])}) {{")
    row, column = (code.open_loop(code.constant(size)) for size in (ROWS, COLUMNS))
    digest = code.constant(1, "i64")
    for part in (seed, row, column, row):
        digest = code.mix(digest, part)
    digest = code.op("arith.xori", digest, code.by_constant("arith.shrui", digest, 29))
    code.store(code.from_integer(digest, element), buffer, row, column)
    code.emit("}}\nreturn\n}")

    code.emit(f"func.func private @print_{element}({typed([buffer])}) {{")
    cell = code.define("memref<i64>", "memref.alloca() : memref<i64>")
    code.store(code.constant(0, "i64"), cell)
    row, column = (code.open_loop(code.constant(size)) for size in (ROWS, COLUMNS))
    value = code.load(buffer, element, row, column)
    code.store(code.mix(code.load(cell, "i64"), value), cell)
    code.emit("}}")
    code.emit(f"vector.print {code.load(cell, 'i64')} : i64\nreturn\n}}")
    return code.gpu


class Program:
    def __init__(self, seed: int, floats: bool = True) -> None:
        self.rng = rng = random.Random(seed)
        self.code = Listing("h")
        self.elements = ["i64", "i32", rng.choice(("i8", "i16", *FLOATS * floats))]
        self.floats = floats
        self.kernels: list[Kernel] = []
        self.reused_kernels = [self.new_kernel() for _ in range(rng.randint(1, 2))]
        # Sizes and scalars that all launches of a kernel tend to share.
        self.habits: dict[object, float] = {}
        self.hidden_numbers = [0]
        self.functions = Listing("unused")
        self.buffers: list[Buffer] = []
        self.indices: list[Value] = []
        self.style, self.depth = "blocking", 0
        # The last token, or the stream, in the styles that have one.
        self.queue: Value | None = None
        self.in_graph = False
        self.write_main()

    # Ordering

    @property
    def dialect(self) -> str:
        return "gpu" if self.style in ("blocking", "tokens") else "kl"

    @property
    def stream(self) -> str:
        return f" stream({self.queue})" if self.style == "stream" else ""

    def enqueue(self, op: str, operands: str, rest: str, result: str = "") -> None:
        """One of the ops that both dialects have, in the current style."""
        results, order = [result] if result else [], ""
        if self.style == "tokens":
            order, self.queue = f"async [{self.queue}] ", self.code.fresh(TOKEN)
            results.append(self.queue.name)
        assignment = f"{', '.join(results)} = " if results else ""
        self.code.gpu.append(
            f"{assignment}{self.dialect}.{op} {order}{operands}{self.stream} {rest}"
        )

    def wait(self) -> None:
        with self.code.gpu_only():
            if self.style == "tokens":
                self.code.emit(f"gpu.wait [{self.queue}]")
                self.queue = self.code.define(TOKEN, "gpu.wait async")
            elif self.dialect == "kl":
                self.code.emit(f"kl.synchronize{self.stream}")

    @contextlib.contextmanager
    def episode(self, style: str) -> Iterator[None]:
        code, self.style = self.code, style
        with code.gpu_only():
            if style == "tokens":
                self.queue = code.define(TOKEN, "gpu.wait async")
            elif style == "stream":
                self.queue = code.define("!kl.stream", "kl.stream_create")
        yield
        if style == "tokens":
            code.gpu.append(f"gpu.wait [{self.queue}]")
        else:
            self.wait()
        if style == "stream":
            code.gpu.append(f"kl.stream_destroy {self.queue}")
        self.style, self.queue = "blocking", None

    @contextlib.contextmanager
    def region(self) -> Iterator[None]:
        buffers, indices = list(self.buffers), list(self.indices)
        self.depth += 1
        yield
        self.depth -= 1
        self.buffers, self.indices = buffers, indices

    # Numbers

    def number(self, value: float, type: str = "index") -> Value:
        """A constant, or the same number where a compiler cannot see it."""
        code = self.code
        if type in FLOATS or self.in_graph or self.rng.random() < 0.75:
            return code.constant(value, type)
        table = code.define("!numbers", "memref.get_global @numbers : !numbers")
        hidden = code.load(table, "i64", code.constant(len(self.hidden_numbers)))
        self.hidden_numbers.append(int(value))
        return code.resize(hidden, type)

    def habit(self, key: object, fresh: float) -> float:
        usual = self.habits.setdefault(key, fresh)
        return usual if self.rng.random() < 0.7 else fresh

    def scalar(self, type: str, key: object) -> Value:
        code = self.code
        if self.indices and self.rng.random() < 0.3:
            base = int(random_number(self.rng, "index"))
            index = code.by_constant("arith.addi", self.rng.choice(self.indices), base)
            return code.from_integer(index, type)
        return self.number(self.habit(key, random_number(self.rng, type)), type)

    def below(self, limit: int) -> Value:
        if self.indices and self.rng.random() < 0.7:
            index = self.rng.choice(self.indices)
            return self.code.by_constant("arith.remui", index, limit)
        return self.number(self.rng.randrange(limit))

    def condition(self) -> Value:
        return self.code.compare("eq", self.below(2), self.code.constant(0))

    # Buffers

    def allocate(self, element: str, managed: bool = False) -> Buffer:
        code, type = self.code, buffer_type(element)
        as_bytes = self.rng.random() < 0.3
        made = code.fresh(storage_type(element) if as_bytes else type)
        code.twin.append(f"{made} = memref.alloc() : {made.type}")
        if managed:
            code.gpu.append(f"{made} = gpu.alloc host_shared () : {made.type}")
        else:
            self.enqueue("alloc", "()", f": {made.type}", made.name)
        buffer = Buffer(made, element, frozenset([made.name]), managed)
        if as_bytes:
            view = f"memref.view {made}[{code.constant(0)}][] : {made.type} to {type}"
            buffer = dataclasses.replace(
                buffer, value=code.define(type, view), storage=made
            )
        self.buffers.append(buffer)
        self.rng.choice((self.upload, self.upload, self.memset))(buffer)
        return buffer

    def free(self, buffer: Buffer) -> None:
        made = buffer.storage or buffer.value
        self.code.twin.append(f"memref.dealloc {made} : {made.type}")
        self.enqueue(
            "dealloc" if self.dialect == "gpu" else "free", made.name, f": {made.type}"
        )

    def copy(self, target: Value, source: Value) -> None:
        both = f"{source.type} to {target.type}"
        self.code.twin.append(f"memref.copy {source}, {target} : {both}")
        self.enqueue("memcpy", names([target, source]), f": {types([target, source])}")

    def call(self, function: str, *arguments: Value) -> None:
        values = list(arguments)
        self.code.emit(
            f"func.call @{function}({names(values)}) : ({types(values)}) -> ()"
        )

    @contextlib.contextmanager
    def on_host(self, buffer: Buffer, reads: bool, writes: bool) -> Iterator[Value]:
        """Gives the buffer itself if the host can use it, and otherwise a copy."""
        if buffer.host_visible and self.rng.random() < 0.8:
            self.wait()
            yield buffer.value
            return
        type = buffer.value.type
        staging = self.code.define(type, f"memref.alloc() : {type}")
        if reads:
            self.copy(staging, buffer.value)
            self.wait()
        yield staging
        if writes:
            self.copy(buffer.value, staging)
            self.wait()
            # Spoils a copy that is still under way.
            self.call(f"fill_{buffer.element}", staging, self.code.constant(0))
        self.code.emit(f"memref.dealloc {staging} : {type}")

    def upload(self, buffer: Buffer) -> None:
        with self.on_host(buffer, reads=False, writes=True) as host:
            self.call(f"fill_{buffer.element}", host, self.below(1000))

    def show(self, buffer: Buffer) -> None:
        with self.on_host(buffer, reads=True, writes=False) as host:
            self.call(f"print_{buffer.element}", host)

    def memset(self, buffer: Buffer) -> None:
        value = self.scalar(buffer.element, None)
        if self.rng.random() < 0.3:
            value = self.code.constant(0, buffer.element)
        operands = [buffer.value, value]
        self.code.twin.append(
            f"linalg.fill ins({typed([value])}) outs({typed([buffer.value])})"
        )
        self.enqueue("memset", names(operands), f": {types(operands)}")

    def any_buffer(self, element: str | None = None) -> Buffer:
        return self.rng.choice(
            [b for b in self.buffers if element in (None, b.element)]
        )

    # Statements

    def statements(self, count: int) -> None:
        simple: list[Callable[[], None]] = [self.launch] * 8
        simple += [self.device_copy, self.choose_buffer, self.on_any(self.memset)]
        nested = [self.loop, self.loop, self.branch]
        if not self.in_graph:
            simple += [self.touch, self.peek, self.hand_over]
            simple += [self.on_any(self.upload), self.on_any(self.show)]
            nested += [self.temporary, self.function]
            nested += [self.graph] * (3 if self.dialect == "kl" else 0)
        if self.depth == 0 and not self.tokens():
            nested.append(self.loop_of_branches)
        for _ in range(count):
            self.rng.choice(simple + nested * (self.depth < MAX_DEPTH))()

    def on_any(self, action: Callable[[Buffer], None]) -> Callable[[], None]:
        return lambda: action(self.any_buffer())

    def graph(self) -> None:
        """Runs four times, with a buffer and a number that change on the third."""
        code = self.code
        step = code.open_loop(code.constant(4))
        with self.region():
            self.indices = [code.by_constant("arith.divui", step, 2)]
            self.choose_buffer()
            self.buffers += self.buffers[-1:] * 2
            code.gpu.append(f"kl.graph{self.stream} {{")
            self.in_graph = True
            self.statements(self.rng.randint(1, 3))
            self.in_graph = False
            code.gpu.append("}")
        code.emit("}")

    def touch(self) -> None:
        buffer = self.any_buffer()
        with self.on_host(buffer, reads=True, writes=True) as host:
            value = self.scalar(buffer.element, None)
            self.code.store(value, host, self.below(2), self.below(COLUMNS))

    def peek(self) -> None:
        """Lets a result steer later sizes, scalars and branches."""
        code = self.code
        with self.on_host(self.any_buffer("i64"), reads=True, writes=False) as host:
            value = code.load(host, "i64", code.constant(0), self.below(COLUMNS))
        code.emit(f"vector.print {value} : i64")
        self.indices.append(code.resize(value, "index"))

    def device_copy(self) -> None:
        target = self.any_buffer()
        source = self.any_buffer(target.element)
        if not target.roots & source.roots:
            self.copy(target.value, source.value)

    @staticmethod
    def either(value: Value, first: Buffer, second: Buffer) -> Buffer:
        visible = first.host_visible and second.host_visible
        return Buffer(value, first.element, first.roots | second.roots, visible)

    def choose_buffer(self) -> None:
        first = self.any_buffer()
        second = self.any_buffer(first.element)
        value = self.code.op(
            "arith.select", self.condition(), first.value, second.value
        )
        self.buffers.append(self.either(value, first, second))

    def hand_over(self) -> None:
        """Passes the order through a join of tokens, or through another stream."""
        code = self.code
        with code.gpu_only():
            if self.style == "tokens":
                other = code.define(TOKEN, "gpu.wait async")
                self.queue = code.define(
                    TOKEN, f"gpu.wait async [{other}, {self.queue}]"
                )
        if self.style != "stream":
            return
        home = self.queue
        with code.gpu_only():
            away = code.define("!kl.stream", "kl.stream_create")
        self.move_to(away)
        self.launch()
        assert home
        self.move_to(home)
        code.gpu.append(f"kl.stream_destroy {away}")

    def move_to(self, stream: Value) -> None:
        code = self.code
        with code.gpu_only():
            event = code.define("!kl.event", "kl.event_create")
            code.emit(f"kl.event_record {event}{self.stream}")
            self.queue = stream
            code.emit(f"kl.event_wait {event}{self.stream}\nkl.event_destroy {event}")

    def temporary(self) -> None:
        with self.region():
            buffer = self.allocate(self.rng.choice(self.elements))
            self.buffers += [buffer] * 3
            self.statements(self.rng.randint(1, 3))
            self.free(buffer)

    def tokens(self) -> list[Value]:
        return [self.queue] if self.style == "tokens" and self.queue else []

    def loop(self) -> None:
        """Two buffers change places on each trip."""
        code = self.code
        first = self.any_buffer()
        second = self.any_buffer(first.element)
        count, zero, one = self.below(4), code.constant(0), code.constant(1)
        step = code.fresh("index")
        starts = [first.value, second.value, *self.tokens()]
        carried = [code.fresh(value.type) for value in starts]
        results = [code.fresh(value.type) for value in starts]
        for side, size in ((code.gpu, len(starts)), (code.twin, 2)):
            pairs = ", ".join(f"{c} = {s}" for c, s in zip(carried[:size], starts))
            side.append(
                f"{names(results[:size])} = scf.for {step} = {zero} to {count} step {one}"
                f" iter_args({pairs}) -> ({types(starts[:size])}) {{"
            )
        with self.region():
            self.indices.append(step)
            self.buffers += [self.either(value, first, second) for value in carried[:2]]
            if self.tokens():
                self.queue = carried[2]
            self.statements(self.rng.randint(1, 3))
            swapped = [carried[1], carried[0]]
            for side, values in (
                (code.gpu, swapped + self.tokens()),
                (code.twin, swapped),
            ):
                side.append(f"scf.yield {names(values)} : {types(values)}\n}}")
        self.buffers.append(self.either(results[0], first, second))
        if self.tokens():
            self.queue = results[2]

    def loop_of_branches(self) -> None:
        code = self.code
        count, step = self.below(4), code.fresh("index")
        test, body, end = (
            f"^{part}_{step.name[1:]}" for part in ("test", "body", "end")
        )
        code.emit(f"cf.br {test}({typed([code.constant(0)])})")
        code.emit(f"{test}({typed([step])}):")
        code.emit(f"cf.cond_br {code.compare('ult', step, count)}, {body}, {end}")
        code.emit(f"{body}:")
        with self.region():
            self.indices.append(step)
            self.statements(self.rng.randint(1, 3))
        code.emit(f"cf.br {test}({typed([code.by_constant('arith.addi', step, 1)])})")
        code.emit(f"{end}:")

    def branch(self) -> None:
        code, before = self.code, self.queue
        condition, result = self.condition(), code.fresh(TOKEN)
        code.twin.append(f"scf.if {condition} {{")
        code.gpu.append(
            f"{result} = scf.if {condition} -> {TOKEN} {{"
            if self.tokens()
            else code.twin[-1]
        )
        for ending in ("} else {", "}"):
            self.queue = before
            with self.region():
                self.statements(self.rng.randint(0, 2))
            code.gpu += [f"scf.yield {token} : {TOKEN}" for token in self.tokens()]
            code.emit(ending)
        if self.tokens():
            self.queue = result

    def function(self) -> None:
        """Moves some statements to a function, which is given every live value."""
        code = self.code
        values = [b.value for b in self.buffers] + self.indices
        values += [b.storage for b in self.buffers if b.storage]
        values = list(dict.fromkeys(values))
        name = f"@part_{code.fresh('').name[1:]}"
        visibility = self.rng.choice(("", "private "))
        with_queue = values + ([self.queue] if self.queue else [])
        returns = TOKEN if self.tokens() else ""
        starts = len(code.gpu), len(code.twin)
        sides = (
            (code.gpu, self.functions.gpu, with_queue, returns),
            (code.twin, self.functions.twin, values, ""),
        )
        with self.region():
            self.statements(self.rng.randint(1, 3))
        last, token = self.queue, code.fresh(TOKEN)
        for start, (side, functions, arguments, result) in zip(starts, sides):
            functions.append(
                f"func.func {visibility}{name}({typed(arguments)}) -> ({result}) {{"
            )
            functions += side[start:]
            functions.append(f"return {last} : {TOKEN}\n}}" if result else "return\n}")
            call = f"func.call {name}({names(arguments)}) : ({types(arguments)}) -> ({result})"
            side[start:] = [f"{token} = {call}" if result else call]
        if returns:
            self.queue = token

    # Launches

    def new_kernel(self) -> Kernel:
        name = f"kernel{len(self.kernels)}"
        self.kernels.append(Kernel(self.rng, name, self.elements, self.floats))
        return self.kernels[-1]

    def choose_buffers(self, kernel: Kernel) -> list[Buffer | None] | None:
        """Buffers for the parameters, which may overlap unless that would race."""
        for _ in range(20):
            chosen = [
                self.any_buffer(p.view.element) if p.view else None
                for p in kernel.parameters
            ]
            if self.rng.random() < 0.3:
                # One buffer for all the parameters that can share it.
                last = {buffer.element: buffer for buffer in chosen if buffer}
                chosen = [
                    last[buffer.element] if buffer and p.role in OWN_ROW else buffer
                    for p, buffer in zip(kernel.parameters, chosen)
                ]
            roots: dict[str, set[str]] = {
                role: set() for role in ("update", "read", "gather", "count", "unused")
            }
            for parameter, buffer in zip(kernel.parameters, chosen):
                if buffer:
                    roots[parameter.role] |= buffer.roots
            others = roots["update"] | roots["read"] | roots["gather"]
            if not roots["update"] & roots["gather"] and not roots["count"] & others:
                return chosen
        return None

    def choose_sizes(self, kernel: Kernel) -> list[Value]:
        rng = self.rng
        which = self.habit(kernel.name, rng.randrange(len(kernel.blocks)))
        block = kernel.blocks[int(which)]
        room = ROWS // math.prod(block)
        grid = [1, 1, 1]
        for axis in rng.sample(range(3), 3):
            size = self.habit((kernel.name, axis), rng.randint(1, 4))
            grid[axis] = min(int(size), room // math.prod(grid))
        sizes = [self.number(size) for size in (*grid, *block)]
        if self.indices and rng.random() < 0.3:
            sizes[0] = self.code.by_constant("arith.addi", self.below(grid[0]), 1)
        return sizes

    def launch(self) -> None:
        rng, code = self.rng, self.code
        # A kernel with one launch is the one that a compiler knows most about.
        is_new = len(self.kernels) < MAX_KERNELS and rng.random() < 0.5
        kernel = self.new_kernel() if is_new else rng.choice(self.reused_kernels)
        buffers = self.choose_buffers(kernel)
        if buffers is None:
            return
        arguments = [
            parameter.view.of(rng, code, buffer)
            if parameter.view and buffer
            else self.scalar(parameter.value.type, (kernel.name, parameter.value))
            for parameter, buffer in zip(kernel.parameters, buffers)
        ]
        sizes = self.choose_sizes(kernel)
        with code.twin_only():
            self.call(kernel.name, *sizes, *arguments)
        with code.gpu_only():
            if self.dialect == "gpu":
                self.launch_upstream(kernel, sizes, arguments)
            else:
                self.launch_configured(kernel, sizes, arguments)

    def launch_upstream(
        self, kernel: Kernel, sizes: list[Value], arguments: list[Value]
    ) -> None:
        shared = ""
        if kernel.shared_bytes:
            shared = (
                f"dynamic_shared_memory_size {self.number(kernel.shared_bytes, 'i32')}"
            )
        if self.rng.random() < 0.15:
            ranges = [
                f"{keyword} ({names([self.code.fresh('') for _ in part])}) in ("
                + ", ".join(f"{self.code.fresh('')} = {size}" for size in part)
                + ")"
                for keyword, part in (("blocks", sizes[:3]), ("threads", sizes[3:]))
            ]
            self.enqueue(
                "launch", " ".join(ranges), f"{shared} {kernel.inline_body(arguments)}"
            )
            return
        self.enqueue(
            "launch_func",
            f"@kernels::@{kernel.name}",
            f"blocks in ({names(sizes[:3])}) threads in ({names(sizes[3:])})"
            f" {shared} args({typed(arguments)})",
        )

    def launch_configured(
        self, kernel: Kernel, sizes: list[Value], arguments: list[Value]
    ) -> None:
        code, callee = self.code, f"@kernels::@{kernel.name}"
        shared = (
            f" shared({self.number(kernel.shared_bytes)})"
            if kernel.shared_bytes
            else ""
        )

        def configure(grid: str) -> Value:
            text = f"kl.configure grid({grid}) block({names(sizes[3:])}){shared}{self.stream}"
            return code.define("!kl.config", text)

        config = configure(names(sizes[:3]))
        if not self.in_graph and self.rng.random() < 0.2:
            always = code.compare("eq", self.number(1), code.constant(1))
            config = code.op("arith.select", always, config, configure("1"))
        if self.rng.random() < 0.15:
            type = f"!kl.kernel<({types(arguments)})>"
            callee = code.define(type, f"kl.kernel_ref {callee} : {type}").name
        code.emit(
            f"kl.launch {callee}<<<{config}>>>({names(arguments)}) : ({types(arguments)}) -> ()"
        )

    # The whole

    def write_main(self) -> None:
        rng = self.rng
        self.code.emit("func.func @main() {")
        owned = [
            self.allocate(element, managed=rng.random() < 0.4)
            for element in self.elements
            for _ in range(rng.randint(2, 3))
        ]
        for _ in range(rng.randint(1, 3)):
            with self.episode(rng.choice(STYLES)):
                self.launch()
                self.statements(rng.randint(2, 6))
        for buffer in rng.sample(owned, len(owned)):
            self.show(buffer)
            self.free(buffer)
        self.code.emit("return\n}")

    def common_text(self) -> list[str]:
        lines = [
            f"!numbers = memref<{len(self.hidden_numbers)}xi64>",
            f"memref.global @numbers : !numbers = dense<{self.hidden_numbers}>",
        ]
        for element in self.elements:
            lines += buffer_functions(element)
        return lines + [helper for kernel in self.kernels for helper in kernel.helpers]

    def gpu_text(self) -> str:
        alias, *common = self.common_text()
        kernels = [kernel.definition() for kernel in self.kernels]
        lines = [alias, "module attributes {gpu.container_module} {"]
        lines += ["gpu.module @kernels {", *kernels, "}", *common]
        return "\n".join([*lines, *self.functions.gpu, *self.code.gpu, "}\n"])

    def twin_text(self) -> str:
        lines = self.common_text() + [kernel.twin() for kernel in self.kernels]
        return "\n".join([*lines, *self.functions.twin, *self.code.twin, ""])
