"""What the generated builders stand on: `kl` as an unregistered dialect."""

from __future__ import annotations

import operator
from collections.abc import Mapping, Sequence
from typing import Any, Generic, Protocol, TypeVar

Value = TypeVar("Value")
Type = TypeVar("Type")
Attribute = TypeVar("Attribute")
Operation = TypeVar("Operation")

# MLIR's mark for a size that an operand gives.
DYNAMIC = -(2**63)


class Bindings(Protocol[Value, Type, Attribute, Operation]):
    """An `ir` module. Its classes become the builders' types."""

    Value: type[Value]
    Type: type[Type]
    Attribute: type[Attribute]
    Operation: type[Operation]


class HasAttributes(Protocol):
    @property
    def attributes(self) -> Any: ...


class BuilderBase(Generic[Value, Type, Attribute, Operation]):
    def __init__(self, ir: Bindings[Value, Type, Attribute, Operation]) -> None:
        self._ir: Any = ir

    def annotate(
        self,
        op: HasAttributes,
        *attributes: Attribute,
        export: bool | str = False,
        no_cluster: bool = False,
        non_portable_cluster: bool = False,
    ) -> None:
        """Puts `kl` attributes on a kernel or variable, each under its own name.

        `export` is true to export the op under its own name, or a C name.
        """
        self._allow_kl()
        named: dict[str, object] = {
            "kl.export": self._ir.StringAttr.get(export)
            if isinstance(export, str)
            else self._unit(export),
            "kl.no_cluster": self._unit(no_cluster),
            "kl.non_portable_cluster": self._unit(non_portable_cluster),
        }
        for attribute in attributes:
            text = str(attribute)
            if not text.startswith("#kl."):
                raise TypeError(f"{text} is not a `kl` attribute")
            named[text[1:].partition("<")[0]] = attribute
        for name, value in _present(named).items():
            op.attributes[name] = value

    def _allow_kl(self) -> None:
        context = self._ir.Context.current
        if context is None:
            raise RuntimeError("builders need a `with ir.Context():` around them")
        context.allow_unregistered_dialects = True

    def _type(self, text: str) -> Any:
        self._allow_kl()
        return self._ir.Type.parse(text)

    def _attribute(self, text: str) -> Any:
        self._allow_kl()
        return self._ir.Attribute.parse(text)

    def _type_of(self, value: Any) -> Any:
        return value.type

    def _unit(self, present: bool) -> Any:
        return self._ir.UnitAttr.get() if present else None

    def _enum(self, name: str, case: str, numbers: Mapping[str, int]) -> Any:
        if case not in numbers:
            raise ValueError(f"`{name}` must be one of {list(numbers)}, not {case!r}")
        return self._attribute(f"{numbers[case]} : i32")

    def _symbol(self, name: str, path: object) -> Any:
        if path is None or isinstance(path, self._ir.Attribute):
            return path
        if not isinstance(path, tuple):
            raise TypeError(
                f'`{name}` must be a tuple such as ("module", "name") '
                f"or an attribute, not {path!r}"
            )
        return self._ir.SymbolRefAttr.get(list(path))

    def _integer(self, operand: Any, integer_type: str) -> Any:
        """Makes a constant of a Python integer."""
        if operand is None or isinstance(operand, self._ir.Value):
            return operand
        value = self._attribute(f"{operator.index(operand)} : {integer_type}")
        return self._ir.Operation.create(
            "arith.constant", results=[value.type], attributes={"value": value}
        ).result

    def _split_sizes(self, sizes: Any) -> tuple[list[Any], Any]:
        """Gives the operands, and the attribute that holds the literals."""
        if sizes is None:
            return [], None
        operands, literals = [], []
        for size in sizes if isinstance(sizes, Sequence) else [sizes]:
            if isinstance(size, self._ir.Value):
                operands.append(size)
                literals.append(DYNAMIC)
            else:
                literals.append(operator.index(size))
        return operands, self._ir.DenseI64ArrayAttr.get(literals)

    def _create(
        self,
        name: str,
        *,
        operands: Mapping[str, Sequence[object]],
        attributes: Mapping[str, object],
        results: Sequence[object],
        segmented: bool,
        blocks_per_region: Sequence[int],
    ) -> Any:
        self._allow_kl()
        for operand, values in operands.items():
            for value in values:
                if not isinstance(value, self._ir.Value):
                    raise TypeError(
                        f"`{operand}` of {name} must be a Value of "
                        f"{self._ir.__name__}, not {type(value)}"
                    )
        named = _present(attributes)
        if segmented:
            counts = [len(values) for values in operands.values()]
            named["operandSegmentSizes"] = self._ir.DenseI32ArrayAttr.get(counts)
        op = self._ir.Operation.create(
            name,
            results=list(results),
            operands=[value for values in operands.values() for value in values],
            attributes=named,
            regions=len(blocks_per_region),
        ).operation
        for region, count in zip(op.regions, blocks_per_region, strict=True):
            for _ in range(count):
                region.blocks.append()
        return op


def _present(named: Mapping[str, object]) -> dict[str, object]:
    return {name: value for name, value in named.items() if value is not None}


def optional(item: object) -> list[object]:
    return [] if item is None else [item]


def comma_list(items: Sequence[object]) -> str:
    return ", ".join(map(str, items))


def struct(**fields: object) -> str:
    return comma_list([f"{name} = {value}" for name, value in _present(fields).items()])
