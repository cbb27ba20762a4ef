"""Reads the engine's instructions out of a profile that Callgrind wrote without compression."""
import re
from collections.abc import Iterable

ENGINE = re.compile(r"libassay(-particles|-tilemap)?\.so")


def engine_instructions(profile: Iterable[str]) -> int:
    """The engine's own instructions, plus all that its calls cost unless they go to the driver."""
    total, here, callee, in_call = 0, "", "", False
    for line in profile:
        if line.startswith("ob="):
            here = line
        elif line.startswith("cob="):
            callee = line
        elif line.startswith("calls="):
            in_call = True
        elif cost := re.match(r"\d+ (\d+)", line):
            target = callee or here
            is_counted_there = in_call and ("libassay" in target)
            if ENGINE.search(here) and not is_counted_there:
                total += int(cost[1])
            callee, in_call = "", False
    return total
