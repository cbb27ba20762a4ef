"""Finds the mutants of GLSL by patterns. Those that do not compile are dropped later."""
import ast
import dataclasses
import re
from collections.abc import Iterator

TERM = r"[\w.]+(?:\([^()]*\))?"
# Each has a kind, a pattern and what to put in its place.
RULES = [
    ("dropped assignment", r"(?:(?<=^)|(?<=\) )) *[\w.\[\]]+ [-+*/]?= [^;]*;", ";"),
    ("dropped assignment", r"\bdiscard;", ";"),
    ("dropped call", r"^ *\w+\([^;]*\);", ";"),
    ("dropped call", r" [*+] \w+\([^()]*\)", ""),
    ("dropped call", r"\b(?:abs|floor|ceil|fract|normalize|sqrt|radians|sign|transpose)\(", "("),
    ("dropped call", r"\bassay_(?:texel_)?uv\(assay_slot\(\), ", "("),
    ("swapped arguments", rf"(?<=\()({TERM}), ({TERM})(?=[,)])", r"\2, \1"),
    ("swapped arguments", rf"(?<=, )({TERM}), ({TERM})(?=[,)])", r"\2, \1"),
    ("swapped arguments", r"\.xy\b", ".yx"),
    ("swapped arguments", r"\.zw\b", ".xy"),
    ("swapped arguments", r"\.[xzw]\b", ".y"),
    ("swapped arguments", r"\.y\b", ".x"),
    ("swapped arguments", r"\.rgb\b", ".bgr"),
    ("constant", r"(?<![\w.])(\d+\.\d+)\b", r"(\1 * 2.0 + 0.5)"),
    ("constant", r"(?<![\w.\[])(\d+)(u?)(?![\w.])", r"(\1\2 + 1\2)"),
    ("constant", r"\bassay_slot\(\)", "0"),
    ("constant", r"\bassay_tint\(\)", "vec4(1.0)"),
    ("operator", r" \+ ", " - "),
    ("operator", r" - ", " + "),
    ("operator", r" \* ", " + "),
    ("operator", r" / ", " * "),
    ("condition", r" == ", " != "),
    ("condition", r" != ", " == "),
    ("condition", r" <=? ", " > "),
    ("condition", r" >=? ", " < "),
    ("condition", r" && ", " || "),
    ("condition", r"(?<=\bif )\((.*?)\)(?= [a-z{]|$)", r"(!(\1))"),
]
DECLARATION = re.compile(r"\s*(#|layout|uniform|(flat )?(in|out) )")
STRINGS = re.compile(r'(?:"(?:[^"\\\n]|\\.)*"\s*)+')


@dataclasses.dataclass(frozen=True)
class Mutant:
    line: int
    kind: str
    old: str
    new: str
    shader: tuple[str, str]  # as it is, and as it becomes


def mutants_of(shader: str, first_line: int = 1) -> Iterator[Mutant]:
    lines = shader.split("\n")
    for number, line in enumerate(lines):
        code = line.partition("//")[0]
        for kind, pattern, replacement in [] if DECLARATION.match(code) else RULES:
            for match in re.finditer(pattern, code):
                new = code[:match.start()] + match.expand(replacement) + code[match.end():]
                if new != code:
                    whole = "\n".join([*lines[:number], new, *lines[number + 1:]])
                    yield Mutant(first_line + number, kind, code.strip(), new.strip(),
                                 (shader, whole))


def mutants_in_c(source: str) -> Iterator[Mutant]:
    """Those of the shaders that a C file holds as strings, a line to each."""
    for match in STRINGS.finditer(source):
        if "void main" in match[0]:
            yield from mutants_of(ast.literal_eval(f"({match[0]})"),
                                  source.count("\n", 0, match.start()) + 1)
