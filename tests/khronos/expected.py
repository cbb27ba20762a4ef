"""The list of cases that do not pass: a status, and a case or a whole group as `GROUP.*`."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

HEADER = """\
# The cases of Khronos' suites that do not pass; every other one does. `./dev khronos --update`
# writes this list, and docs/conformance.md gives the causes.
"""


def names_of(case: str) -> Iterator[str]:
    """All that stands for a case in the list, from its widest group to its own name."""
    words = case.split(".")
    for count in range(1, len(words)):
        yield ".".join(words[:count]) + ".*"
    yield case


def read(path: Path) -> dict[str, str]:
    lines = [line.split() for line in path.read_text().splitlines() if not line.startswith("#")]
    return {name: status for status, name in filter(None, lines)}


def status_of(listed: dict[str, str], case: str) -> str:
    return next((listed[name] for name in names_of(case) if name in listed), "Pass")


def write(path: Path, listed: dict[str, str], statuses: dict[str, str]) -> None:
    """Renews the list for the suites in `statuses`, which has every case of each."""
    in_group = defaultdict(set)
    for case, status in statuses.items():
        for name in names_of(case):
            in_group[name].add(status)
    lines = {name: status for name, status in listed.items()
             if next(names_of(name)) not in in_group}
    for case, status in statuses.items():
        if status != "Pass":
            lines[next(name for name in names_of(case) if in_group[name] == {status})] = status
    draft = path.with_suffix(".new")
    draft.write_text(HEADER + "".join(f"{lines[name]} {name}\n" for name in sorted(lines)))
    draft.replace(path)
