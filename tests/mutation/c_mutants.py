"""Writes a C file again with all its mutants in it, each behind a test made at run time.

usage: c_mutants.py SOURCE OUTPUT FIRST_ID CLANG FLAG...

OUTPUT.json gets the list of mutants. Tables that are initialised statically are left alone, and so
are the functions that make a specimen's samples.
"""
import dataclasses
import json
import pathlib
import re
import subprocess
import sys
from collections.abc import Iterator
from typing import Any

Node = dict[str, Any]
Span = tuple[int, int]

OPERATORS = {"+": "-", "-": "+", "*": "/", "/": "*", "<": "<=", "<=": "<", ">": ">=", ">=": ">",
             "==": "!=", "!=": "==", "&&": "||", "||": "&&", "+=": "-=", "|=": "&=", "%": "/"}
CONSTANTS = {"true": "false", "false": "true", "UINT8_MAX": "127"}
NUMBER = re.compile(r"(const )?(float|double|int|_Bool|bool|size_t|u?int\d+_t)")
CONDITION_AT = {"IfStmt": 0, "ConditionalOperator": 0, "WhileStmt": 0, "ForStmt": 2}
BODY_FROM = {"CompoundStmt": 0, "IfStmt": 1, "WhileStmt": 1, "ForStmt": 4}


@dataclasses.dataclass(frozen=True)
class Mutant:
    span: Span
    kind: str
    text: str
    is_statement: bool = False


def type_of(node: Node) -> str:
    return str(node.get("type", {}).get("qualType", ""))


class Function:
    """Finds the mutants of one function in clang's syntax tree."""

    def __init__(self, source: str, node: Node) -> None:
        self.source = source
        self.first = node["loc"]["offset"]
        self.last = node["range"]["end"]["offset"]

    def token(self, place: Node) -> Span | None:
        """Where a token was written, unless that is in the body of a macro with arguments."""
        if "expansionLoc" in place:
            used = place["expansionLoc"]
            if used.get("isMacroArgExpansion"):
                place = place["spellingLoc"]
                if "includedFrom" in place or place["offset"] < used["offset"]:
                    return None
            elif self.source[used["offset"] + used["tokLen"]] == "(":
                return None
            else:
                place = used
        if not self.first <= place.get("offset", -1) <= self.last:
            return None
        return place["offset"], place["offset"] + place["tokLen"]

    def span(self, node: Node) -> Span | None:
        ends = [self.token(place) for place in node.get("range", {}).values()]
        if len(ends) != 2 or not ends[0] or not ends[1] or ends[0][0] >= ends[1][1]:
            return None
        text = self.source[ends[0][0]:ends[1][1]]
        return (ends[0][0], ends[1][1]) if text.count("(") == text.count(")") else None

    def text(self, span: Span) -> str:
        return self.source[span[0]:span[1]]

    def replaced(self, span: Span, part: Span, text: str) -> str:
        return self.source[span[0]:part[0]] + text + self.source[part[1]:span[1]]

    def constants(self, node: Node, span: Span) -> Iterator[Mutant]:
        text = self.text(span)
        if node["kind"] == "IntegerLiteral" and text in CONSTANTS:
            yield Mutant(span, "constant", CONSTANTS[text])
        elif node["kind"] == "IntegerLiteral" and text[0].isdigit():
            yield Mutant(span, "constant", f"{text} - 1" if text == "1" else f"{text} + 1")
        elif node["kind"] == "FloatingLiteral" and text[0].isdigit():
            yield Mutant(span, "constant", f"{text} * 2 + 1")
        elif (node.get("referencedDecl", {}).get("kind") == "EnumConstantDecl"
              and text == node["referencedDecl"]["name"]
              and not re.match("ASSAY_(OK|ERROR)", text)):
            yield Mutant(span, "constant", f"{text} + 1")

    def operators(self, node: Node, span: Span) -> Iterator[Mutant]:
        left, right = map(self.span, node["inner"])
        code = node["opcode"]
        if not left or not right or code not in OPERATORS:
            return
        between = (left[1], right[0])
        subtracts_pointers = code in "+-" and "*" in type_of(node["inner"][1])
        if self.text(between).strip() == code and not subtracts_pointers:
            kind = "condition" if code[0] in "<>=!&" or code == "||" else "operator"
            yield Mutant(span, kind, self.replaced(span, between, f" {OPERATORS[code]} "))

    def calls(self, node: Node, span: Span) -> Iterator[Mutant]:
        if type_of(node) == "assay_status" and not self.text(span).startswith("assay_fail"):
            yield Mutant(span, "dropped call", "ASSAY_OK")
        for one, other in zip(node["inner"][1:], node["inner"][2:]):
            first, second = self.span(one), self.span(other)
            if (first and second and first[1] < second[0] and type_of(one) == type_of(other)
                    and self.text(first) != self.text(second)):
                swapped = f"{self.text(second)}, {self.text(first)}"
                yield Mutant(span, "swapped arguments",
                             self.replaced(span, (first[0], second[1]), swapped))

    def parts(self, node: Node) -> Iterator[Mutant]:
        """The mutants that come of what a node's children are to it."""
        for index, child in enumerate(node.get("inner", [])):
            span = self.span(child)
            if not span:
                continue
            if CONDITION_AT.get(node["kind"]) == index:
                yield Mutant(span, "condition", f"!({self.text(span)})")
                if node["kind"] == "IfStmt":
                    yield Mutant(span, "condition", "0")
            elif index >= BODY_FROM.get(node["kind"], sys.maxsize):
                if child["kind"] == "CallExpr":
                    yield Mutant(span, "dropped call", "0", True)
                elif child.get("opcode", ",") != ",":
                    yield Mutant(span, "dropped assignment", "0", True)
            elif (node["kind"] == "InitListExpr" and NUMBER.fullmatch(type_of(child))
                  and re.match(r"[a-z(]", self.text(span))):
                yield Mutant(span, "dropped assignment", "0")

    def mutants(self, node: Node) -> Iterator[Mutant]:
        kind = node.get("kind")
        must_be_constant = kind in ("ConstantExpr", "UnaryExprOrTypeTraitExpr", "OffsetOfExpr",
                                    "EnumDecl", "StaticAssertDecl")
        if (not kind or must_be_constant or node.get("storageClass") == "static"
                or node.get("castKind") == "NullToPointer"):
            return
        if span := self.span(node):
            yield from self.constants(node, span)
            if kind in ("BinaryOperator", "CompoundAssignOperator"):
                yield from self.operators(node, span)
            if kind == "CallExpr":
                yield from self.calls(node, span)
        yield from self.parts(node)
        for child in node.get("inner", []):
            yield from self.mutants(child)


def find_mutants(source: str, tree: Node) -> list[Mutant]:
    found: dict[tuple[Span, str], Mutant] = {}
    for node in tree["inner"]:
        place = node.get("loc", {})
        is_written_here = "offset" in place and "includedFrom" not in place
        if node["kind"] != "FunctionDecl" or not is_written_here or "sample" in node["name"]:
            continue
        for body in node.get("inner", []):
            if body["kind"] == "CompoundStmt":
                for mutant in Function(source, node).mutants(body):
                    found.setdefault((mutant.span, mutant.text), mutant)
    return sorted(found.values(), key=lambda each: (each.span[0], -each.span[1],
                                                    not each.is_statement))


def instrument(source: str, mutants: list[Mutant], first_id: int) -> str:
    """The mutants are in order, outermost first, and each wraps those that lie inside it."""
    insertions = []
    for index, mutant in enumerate(mutants):
        cast = "(void)" if mutant.is_statement else ""
        opening = f"(mutant_is_chosen({first_id + index}) ? {cast}({mutant.text}) : {cast}("
        insertions += [(mutant.span[0], 1, index, opening), (mutant.span[1], 0, -index, "))")]
    pieces, done = [], 0
    for offset, _, _, text in sorted(insertions):
        pieces += [source[done:offset], text]
        done = offset
    return '#include "mutant.h"\n' + "".join(pieces) + source[done:]


def main(path: str, output: str, first_id: str, *compiler: str) -> None:
    source = pathlib.Path(path).read_text(encoding="latin-1")  # clang counts in bytes
    dump = subprocess.run([*compiler, "-w", "-fsyntax-only", "-Xclang", "-ast-dump=json", path],
                          check=True, stdout=subprocess.PIPE).stdout
    mutants = find_mutants(source, json.loads(dump))
    pathlib.Path(output).write_text(instrument(source, mutants, int(first_id)), encoding="latin-1")
    pathlib.Path(f"{output}.json").write_text(json.dumps([
        {"id": int(first_id) + index, "line": source.count("\n", 0, each.span[0]) + 1,
         "kind": each.kind, "old": source[each.span[0]:each.span[1]], "new": each.text}
        for index, each in enumerate(mutants)]))


if __name__ == "__main__":
    main(*sys.argv[1:])
