"""Writes `kernellaunch.ops` from `llvm-tblgen --dump-json` of the dialect.

An ODS construct that this does not know stops the build, so that no builder is
silently wrong.
"""

from __future__ import annotations

import argparse
import json
import re
import textwrap
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

HEADER = '''\
"""Builders for the `kl` dialect that work inside any MLIR Python bindings.

Generated from the dialect's ODS by generate_ops.py.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, cast, overload

from ._ops_base import (
    Attribute,
    BuilderBase,
    Operation,
    Type,
    Value,
    comma_list,
    optional,
    struct,
)

__all__ = ["Builder"]


class Builder(BuilderBase[Value, Type, Attribute, Operation]):
    """Builds `kl` ops, types and attributes with the `ir` module that it is given.

    It uses that module's current context, location and insertion point.
    """
'''

SIZES = "int | Value | Sequence[int | Value]"
PARAMETER_TYPES = {
    "::llvm::ArrayRef<::mlir::Type>": "Sequence[Type]",
    "::llvm::ArrayRef<int32_t>": "Sequence[int]",
    "std::optional<int32_t>": "int | None",
}


class Record:
    """One TableGen `def`."""

    def __init__(self, records: dict[str, Any], name: str) -> None:
        self.records = records
        self.name = name

    def __getitem__(self, key: str) -> Any:
        return self.records[self.name][key]

    def is_a(self, superclass: str) -> bool:
        return superclass in self["!superclasses"]

    def child(self, key: str) -> Record:
        return Record(self.records, self[key]["def"])

    def children(self, key: str) -> list[Record]:
        return [Record(self.records, item["def"]) for item in self[key]]

    def dag(self, key: str) -> dict[str, Record]:
        items = self[key]["args"]
        return {name: Record(self.records, item["def"]) for item, name in items}


@dataclass
class Method:
    """A Python method, with its parameters as `name: annotation [= default]`."""

    name: str
    record: Record
    required: list[str] = field(default_factory=list)
    variadic: list[str] = field(default_factory=list)
    keywords: list[str] = field(default_factory=list)
    notes: dict[str, str] = field(default_factory=dict)
    body: list[str] = field(default_factory=list)

    def signature(self, returns: str, *more_keywords: str) -> str:
        keywords = [*self.keywords, *more_keywords]
        parameters = ["self", *self.required, *self.variadic]
        parameters += ["*", *keywords] if keywords else []
        return f"def {self.name}({', '.join(parameters)}) -> {returns}:"

    def render(self, returns: str, *more_keywords: str) -> str:
        paragraphs = [
            self.record["summary"][:1].upper() + self.record["summary"][1:] + ".",
            textwrap.dedent(self.record["description"] or "").strip(),
            "\n".join(f"{name}: {note}" for name, note in self.notes.items() if note),
        ]
        docstring = "\n\n".join(filter(None, paragraphs))
        body = "\n".join([f'r"""{docstring}\n"""', *self.body])
        signature = self.signature(returns, *more_keywords)
        return f"{signature}\n{textwrap.indent(body, '    ')}"


def constraint_of(variable: Record) -> Record:
    return variable.child("constraint") if variable.is_a("OpVariable") else variable


def note_of(variable: Record) -> str:
    return str(variable["summary"]) if variable.is_a("OpVariable") else ""


def element_of(constraint: Record) -> Record:
    repeated = constraint.is_a("Optional") or constraint.is_a("Variadic")
    return constraint.child("baseType") if repeated else constraint


def integer_type(constraint: Record) -> str | None:
    if constraint.is_a("I"):
        return f"i{constraint['bitwidth']}"
    return "index" if constraint.name == "Index" else None


def only_type(constraint: Record) -> str | None:
    """The text of the one type that a constraint admits, if there is just one."""
    if constraint.is_a("TypeDef"):
        return None if constraint.dag("parameters") else f"!{constraint['typeName']}"
    if constraint.is_a("BuildableType") and constraint["summary"].startswith("!"):
        return str(constraint["summary"])
    return integer_type(constraint)


class OpMethod(Method):
    def __init__(self, op: Record) -> None:
        super().__init__(op["opName"], op)
        self.traits = op.children("traits")
        self.operands: dict[str, str] = {}
        self.attributes: dict[str, str] = {}
        self.results: list[str] = []
        self.optional_result: str | None = None

        arguments = op.dag("arguments")
        for name, variable in arguments.items():
            constraint = constraint_of(variable)
            kind, _, sizes = name.partition("_")
            paired = {f"dynamic_{sizes}", f"static_{sizes}"} <= set(arguments)
            if paired and kind == "static":
                self.add_sizes(sizes, constraint)
            elif paired:
                self.operands[name] = name
            elif constraint.is_a("Attr"):
                self.add_attribute(name, constraint)
            else:
                self.add_operand(name, constraint)
            self.notes[name] = note_of(variable)
        for name, variable in op.dag("results").items():
            self.add_result(name, constraint_of(variable))
            self.notes.setdefault(name, note_of(variable))
        if op.dag("successors") or self.has_trait("AttrSizedResultSegments"):
            raise self.unknown("successors or result segments")

    def unknown(self, what: str) -> NotImplementedError:
        return NotImplementedError(f"kl.{self.name}: no builder for {what} yet")

    def has_trait(self, name: str) -> bool:
        return any(trait.name == name for trait in self.traits)

    def add_parameter(self, name: str, annotation: str, *, is_optional: bool) -> None:
        if is_optional:
            self.keywords.append(f"{name}: {annotation} | None = None")
        else:
            self.required.append(f"{name}: {annotation}")

    def add_sizes(self, name: str, literals: Record) -> None:
        self.add_parameter(name, SIZES, is_optional=literals["isOptional"])
        self.body.append(f"dynamic_{name}, static_{name} = self._split_sizes({name})")
        self.attributes[f"static_{name}"] = f"static_{name}"

    def add_attribute(self, name: str, constraint: Record) -> None:
        is_optional = constraint.is_a("OptionalAttr")
        base = constraint.child("baseAttr") if is_optional else constraint
        if base.name == "UnitAttr":
            self.keywords.append(f"{name}: bool = False")
            self.attributes[name] = f"self._unit({name})"
        elif base.name == "SymbolRefAttr":
            annotation = "tuple[str, ...] | Attribute"
            self.add_parameter(name, annotation, is_optional=is_optional)
            self.attributes[name] = f"self._symbol({name!r}, {name})"
        elif base.is_a("I32EnumAttr") and not is_optional:
            cases = {case["str"]: case["value"] for case in base.children("enumerants")}
            self.required.append(f"{name}: Literal{list(cases)}")
            self.attributes[name] = f"self._enum({name!r}, {name}, {cases})"
        else:
            omissible = constraint["isOptional"] or constraint["defaultValue"]
            self.add_parameter(name, "Attribute", is_optional=bool(omissible))
            self.attributes[name] = name

    def add_operand(self, name: str, constraint: Record) -> None:
        if constraint.is_a("VariadicOfVariadic"):
            raise self.unknown(f"the nested operands `{name}`")
        annotation, convert = "Value", "{}"
        if integer := integer_type(element_of(constraint)):
            annotation, convert = "Value | int", f"self._integer({{}}, {integer!r})"
        if constraint.is_a("Variadic"):
            self.variadic.append(f"{name}: Sequence[{annotation}] = ()")
            self.operands[name] = f"[{convert.format('item')} for item in {name}]"
        else:
            is_optional = constraint.is_a("Optional")
            self.add_parameter(name, annotation, is_optional=is_optional)
            group = "optional({})" if is_optional else "[{}]"
            self.operands[name] = group.format(convert.format(name))

    def operand_typed_like(self, result: str) -> str | None:
        for trait in self.traits:
            if trait.is_a("AllTypesMatch") and result in trait["values"]:
                return next((n for n in trait["values"] if n in self.operands), None)
        return None

    def add_result(self, name: str, constraint: Record) -> None:
        known = only_type(element_of(constraint))
        if constraint.is_a("Optional") or constraint.is_a("Variadic"):
            alone = len(self.record.dag("results")) == 1
            if not (known and alone and constraint.is_a("Optional")):
                raise self.unknown(f"the result `{name}`")
            self.optional_result = name
            self.results.append(f"*optional(self._type({known!r}) if {name} else None)")
        elif known:
            self.results.append(f"self._type({known!r})")
        elif operand := self.operand_typed_like(name):
            self.results.append(f"self._type_of({operand})")
        else:
            self.required.append(f"{name}_type: Type")
            self.results.append(f"{name}_type")

    def create(self) -> list[str]:
        def dictionary(items: dict[str, str]) -> str:
            return "{" + ", ".join(f"{k!r}: {v}" for k, v in items.items()) + "}"

        # A block with arguments is the caller's to make.
        blocks = int(self.has_trait("NoRegionArguments"))
        return [
            "op = self._create(",
            f"    'kl.{self.name}',",
            f"    operands={dictionary(self.operands)},",
            f"    attributes={dictionary(self.attributes)},",
            f"    results=[{', '.join(self.results)}],",
            f"    segmented={self.has_trait('AttrSizedOperandSegments')},",
            f"    blocks_per_region={[blocks] * len(self.record.dag('regions'))},",
            ")",
        ]

    def source(self) -> str:
        """The method returns the op if it has regions or no results."""
        self.body += self.create()
        if flag := self.optional_result:
            returns = "Value | Operation"
            self.body.append(f"return cast('{returns}', op.result if {flag} else op)")
            overloads = [
                self.signature("Operation", f"{flag}: Literal[False] = False"),
                self.signature("Value", f"{flag}: Literal[True]"),
            ]
            prefix = "".join(f"@overload\n{overload} ...\n" for overload in overloads)
            return prefix + self.render(returns, f"{flag}: bool = False")
        if self.record.dag("regions") or not self.results:
            returns, value = "Operation", "op"
        elif len(self.results) == 1:
            returns, value = "Value", "op.result"
        else:
            returns = f"tuple[{', '.join(['Value'] * len(self.results))}]"
            value = "tuple(op.results)"
        self.body.append(f"return cast('{returns}', {value})")
        return self.render(returns)


def parameter_text(definition: Record) -> str:
    """Turns an assembly format into the inside of an f-string that prints it."""
    names = definition.dag("parameters")
    # An else-group's branch for an empty list prints what the other branch would.
    empty_branch = r"(?<!`)\((?:`[^`]*`\s*)+\)\s*:"
    assembly = re.sub(empty_branch, "", definition["assemblyFormat"] or "")
    text = ""
    for token in re.findall(r"`[^`]*`|struct\(params\)|\$\w+|[^\s()^?]+", assembly):
        if token == "struct(params)":
            text += "{struct(" + ", ".join(f"{name}={name}" for name in names) + ")}"
        elif token.startswith("$"):
            text += f"{{comma_list({token[1:]})}}"
        elif token.startswith("`"):
            text += token.strip("`")
        else:
            raise NotImplementedError(f"{definition.name}: no builder for {token} yet")
    return text


def definition_source(definition: Record) -> str:
    """The method for a type or an attribute."""
    sigil, suffix, returns = ("#", "attr", "Attribute")
    if definition.is_a("TypeDef"):
        sigil, suffix, returns = ("!", "type", "Type")
    mnemonic = definition["mnemonic"]
    method = Method(f"{mnemonic}_{suffix}", definition)
    for name, parameter in definition.dag("parameters").items():
        annotation = PARAMETER_TYPES[parameter["cppType"]]
        if annotation.endswith("None"):
            method.keywords.append(f"{name}: {annotation} = None")
        else:
            method.required.append(f"{name}: {annotation}")
        method.notes[name] = parameter["summary"]
    text = f"{sigil}kl.{mnemonic}{parameter_text(definition)}"
    method.body = [f"return cast('{returns}', self._{returns.lower()}(f{text!r}))"]
    return method.render(returns)


def generate(records: dict[str, Any]) -> str:
    def ours(superclass: str, dialect_field: str) -> list[Record]:
        found = [Record(records, name) for name in records["!instanceof"][superclass]]
        return [item for item in found if item.child(dialect_field)["name"] == "kl"]

    methods = [definition_source(item) for item in ours("AttrOrTypeDef", "dialect")]
    methods += [OpMethod(op).source() for op in ours("Op", "opDialect")]
    return HEADER + "".join(f"\n{textwrap.indent(m, '    ')}\n" for m in methods)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("records", type=Path)
    parser.add_argument("output", type=Path)
    options = parser.parse_args()
    source = generate(json.loads(options.records.read_bytes()))
    options.output.write_text(source, encoding="utf-8")


if __name__ == "__main__":
    main()
