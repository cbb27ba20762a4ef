#!/usr/bin/env python3
"""Writes the call table and all that follows from it: generate.py GL_XML EGL_HEADERS OUTPUT."""

import sys
from collections.abc import Iterator
from pathlib import Path

import registry
from registry import declare

GL_HEADERS = "#include <GLES3/gl3.h>\n\n#include <GLES2/gl2ext.h>\n"
EGL_HEADERS = "#include <EGL/egl.h>\n#include <EGL/eglext.h>\n"


def call_id(function):
    return "FAKEGL_CALL_" + function.snake_name.removeprefix("gl_").upper()


def prototype(function, name, *first):
    parameters = [*first, *(parameter.declaration for parameter in function.parameters)]
    return f"{declare(function.result.c_type, name)}({', '.join(parameters) or 'void'})"


def unnamed_prototype(function, name, *first):
    """Leaves the parameters' names to the definition."""
    types = [*first, *(parameter.c_type for parameter in function.parameters)]
    return f"{declare(function.result.c_type, name)}({', '.join(types) or 'void'})"


def call(function, name, *first):
    return f"{name}({', '.join([*first, *(parameter.name for parameter in function.parameters)])})"


def pointer_type(function):
    return unnamed_prototype(function, "(*)")


def member(parameter):
    """The member of fakegl_argument that holds a parameter."""
    if parameter.scalar == "PROCEDURE":
        return "procedure"
    if "*" in parameter.c_type or parameter.scalar == "SYNC":
        return "pointer"
    return "real" if parameter.scalar == "FLOAT" else "integer"


def packed(parameter, value):
    cast = {"procedure": "fakegl_proc", "pointer": "void *", "real": "float", "integer": "int64_t"}
    return f"{{.{member(parameter)} = ({cast[member(parameter)]}){value}}}"


def unpacked(parameter, argument):
    return f"({parameter.c_type}){argument}.{member(parameter)}"


def gl_functions_header(functions):
    yield f"#pragma once\n\n{GL_HEADERS}\ntypedef struct fakegl_context fakegl_context;\n"
    for function in functions:
        yield unnamed_prototype(function, f"fakegl_{function.snake_name}", "fakegl_context *") + ";"


def egl_functions_header(functions):
    yield f"#pragma once\n\n{EGL_HEADERS}"
    for function in functions:
        yield unnamed_prototype(function, f"fakegl_{function.snake_name}") + ";"


def call_through_header(functions):
    """Typed calls through an array of another driver's functions, in the order of the table."""
    yield f'#pragma once\n\n#include "registry/table.h"\n\n{GL_HEADERS}'
    for function in functions:
        work = call(function, f"(({pointer_type(function)})procs[{call_id(function)}])")
        name = call_id(function).lower()
        yield f"static inline {prototype(function, name, 'const fakegl_proc *procs')} {{"
        yield f"    {'return ' if function.returns else ''}{work};\n}}\n"


def ids_header(functions):
    yield "#pragma once\n\ntypedef enum fakegl_call_id {"
    yield from (f"    {call_id(function)}," for function in functions)
    yield "    FAKEGL_CALL_COUNT,\n} fakegl_call_id;"


def feature_ids_header(features: list[registry.Feature]) -> Iterator[str]:
    yield "#pragma once\n\ntypedef enum fakegl_feature {\n    FAKEGL_NO_FEATURE,"
    yield from (f"    FAKEGL_{feature.name}," for feature in features)
    yield "    FAKEGL_FEATURE_COUNT,\n} fakegl_feature;"


def feature_table(features: list[registry.Feature]) -> Iterator[str]:
    yield '#include "registry/features.h"\n'
    yield "const fakegl_feature_info fakegl_features[FAKEGL_FEATURE_COUNT] = {"
    for feature in features:
        calls = ", ".join(map(call_id, feature.functions))
        values = ", ".join(f"0x{value:04X}" for value in feature.values)
        yield f'    [FAKEGL_{feature.name}] = {{"GL_{feature.name}", {{'
        yield f"        (const uint16_t[]){{{calls or 0}}}, {len(feature.functions)},"
        yield f"        (const uint16_t[]){{{values or 0}}}, {len(feature.values)}}}}},"
    yield "};"


def entry_point(function):
    arguments = ", ".join(packed(parameter, parameter.name) for parameter in function.parameters)
    work = call(function, f"fakegl_{function.snake_name}", "entry.context")
    if function.returns:
        work = f"entry.result = (fakegl_argument){packed(function.result, work)}"
    yield f"static {prototype(function, function.snake_name)} {{"
    yield f"    const fakegl_argument arguments[] = {{{arguments or '{0}'}}};"
    yield "    fakegl_entry entry;"
    yield "    const void *caller = __builtin_return_address(0);"
    yield f"    if (fakegl_enter(&entry, {call_id(function)}, arguments, caller))"
    yield f"        {work};"
    yield "    fakegl_leave(&entry);"
    if function.returns:
        yield f"    return {unpacked(function.result, 'entry.result')};"
    yield "}\n"


def proc_table(name: str, procs: dict[str, str]) -> Iterator[str]:
    yield "static const fakegl_named_proc rows[] = {"
    yield from (f'    {{"{alias}", (fakegl_proc){procs[alias]}}},' for alias in sorted(procs))
    yield f"}};\nconst fakegl_proc_table {name} = {{rows, {len(procs)}}};"


def entry_points(functions):
    yield '#include "dispatch/entry.h"\n#include "dispatch/lookup.h"\n#include "gl_functions.h"\n'
    for function in functions:
        yield from entry_point(function)
    procs = {alias: f"{f.snake_name}, {call_id(f)}" for f in functions for alias in f.aliases}
    yield from proc_table("fakegl_gl_procs", procs)


def egl_procs(functions: list[registry.Function]) -> Iterator[str]:
    yield '#include "driver/driver.h"\n#include "egl_functions.h"\n'
    yield from proc_table("fakegl_egl_procs", {f.name: f"fakegl_{f.snake_name}" for f in functions})


def invoker(function):
    arguments = [unpacked(p, f"arguments[{i}]") for i, p in enumerate(function.parameters)]
    work = f"(({pointer_type(function)})proc)({', '.join(arguments)})"
    yield f"static fakegl_argument {function.snake_name}("
    yield "    fakegl_proc proc, const fakegl_argument *arguments) {"
    yield "    (void)arguments;"
    if function.returns:
        yield f"    return (fakegl_argument){packed(function.result, work)};"
    else:
        yield f"    {work};\n    return (fakegl_argument){{0}};"
    yield "}\n"


def parameter_row(p):
    kinds = f"FAKEGL_SCALAR_{p.scalar}, FAKEGL_SHAPE_{p.shape}, FAKEGL_OBJECT_{p.object}"
    return f'{{"{p.name}", {kinds}, {p.counter}, {p.factor}}}'


def function_row(function):
    flags = " | ".join(f"FAKEGL_FLAG_{flag}" for flag in function.flags) or "0"
    names = sum(
        1 << i
        for i, parameter in enumerate(function.parameters)
        if parameter.object != "NONE" and parameter.shape in ("VALUE", "ARRAY")
    )
    yield f"    [{call_id(function)}] = {{"
    yield f'        .name = "{function.name}", .registry_name = "{function.aliases[0]}",'
    yield f"        .invoke = {function.snake_name}, .flags = {flags}, .name_arguments = {names},"
    yield f"        .result = {parameter_row(function.result)},"
    if function.parameters:
        yield f"        .parameter_count = {len(function.parameters)},"
        yield "        .parameters = (const fakegl_parameter[]){"
        yield from (f"            {parameter_row(p)}," for p in function.parameters)
        yield "        },"
    yield "    },"


def table(functions, enums):
    yield f'#include "registry/table.h"\n\n{GL_HEADERS}'
    for function in functions:
        yield from invoker(function)
    yield "const fakegl_function fakegl_functions[FAKEGL_CALL_COUNT] = {"
    for function in functions:
        yield from function_row(function)
    yield "};\n\nconst fakegl_named_enum fakegl_enums[] = {"
    yield from (f'    {{0x{value:04X}, "{name}"}},' for value, name in enums)
    yield f"}};\nconst size_t fakegl_enum_count = {len(enums)};"


def drop_in(headers, functions):
    """A library that exports each name and jumps to the driver's function for it."""
    exports = [(alias, function) for function in functions for alias in function.aliases]
    yield f'#include "fakegl/driver.h"\n\n{headers}\nstatic fakegl_proc procs[{len(exports)}];\n'
    yield "__attribute__((constructor)) static void resolve(void) {"
    for index, (name, _) in enumerate(exports):
        yield f'    procs[{index}] = fakegl_get_proc_address("{name}");'
    yield "}\n"
    for index, (name, function) in enumerate(exports):
        work = call(function, f"(({pointer_type(function)})procs[{index}])")
        yield f"{prototype(function, name)} {{"
        yield f"    {'return ' if function.returns else ''}{work};\n}}\n"


def refusals(names):
    """Exports that let a program load, and then name the function that it may not call."""
    yield "__attribute__((noinline)) static void *refuse(const char *name, const void *caller) {"
    yield '    const fakegl_proc proc = fakegl_get_proc_address("fakegl_refuse");'
    yield "    return ((void *(*)(const char *, const void *))proc)(name, caller);\n}\n"
    for name in names:
        yield f"void *{name}(void) {{"
        yield f'    return refuse("{name}", __builtin_return_address(0));\n}}\n'


def desktop_drop_in(gl, functions, offered, glx_xml):
    """A libGL. What ES 3.0 has works, since EGL programs link to it too; the rest is refused."""
    lookups = ["glXGetProcAddress", "glXGetProcAddressARB"]
    names = gl.desktop_functions() + registry.glx_functions(glx_xml)
    yield from drop_in(GL_HEADERS, functions)
    yield from refusals(name for name in names if name not in offered and name not in lookups)
    for name in lookups:
        yield f"fakegl_proc {name}(const char *name) {{"
        yield '    if (name && __builtin_strncmp(name, "glX", 3) == 0)'
        yield "        refuse(name, 0);"
        yield '    const fakegl_proc proc = fakegl_get_proc_address("eglGetProcAddress");'
        yield "    return ((fakegl_proc (*)(const char *))proc)(name);\n}\n"


def write(path, lines):
    """Leaves a file that would not change alone, so that nothing is rebuilt."""
    text = "\n".join(["// Generated by fakegl/registry/generate.py.", *lines, ""])
    if not path.exists() or path.read_text() != text:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)


def main(gl_xml, egl_headers, output):
    gl = registry.Registry(gl_xml)
    functions = gl.functions()
    features = gl.features(functions)
    egl_functions = registry.egl_functions(egl_headers)
    offered = {alias for function in functions for alias in function.aliases}
    refused = [name for name in gl.later_functions() if name not in offered]
    files = {
        "registry/call_ids.h": ids_header(functions),
        "registry/call_table.c": table(functions, gl.enums()),
        "registry/feature_ids.h": feature_ids_header(features),
        "registry/feature_table.c": feature_table(features),
        "gl/gl_functions.h": gl_functions_header(functions),
        "dispatch/entry_points.c": entry_points(functions),
        "window/egl_functions.h": egl_functions_header(egl_functions),
        "replay/call_through.h": call_through_header(functions),
        "driver/egl_procs.c": egl_procs(egl_functions),
        "drop_in_gl.c": desktop_drop_in(gl, functions, offered, gl_xml.with_name("glx.xml")),
        "drop_in_egl.c": drop_in(EGL_HEADERS, egl_functions),
        "drop_in_gles.c": [*drop_in(GL_HEADERS, functions), *refusals(refused)],
    }
    for name, lines in files.items():
        write(output / name, lines)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
