"""Follows pages of the manual as a new user would: in an empty folder, against an installed Assay.

usage: run_pages.py BUILD LIBDIR PAGE...

A block of code is saved under the name that its lead-in ends with, as in "This is `ring.c`:".
A console block is run. What it shows below a command must be among that command's lines, but for
"...". A command with nothing shown below it must succeed. A page that says
"In a checkout:" gets a copy of golden/scenes.
"""
import os
import pathlib
import re
import shutil
import subprocess
import sys
import tempfile

BLOCK = re.compile(r"([^\n]*)\n\n```(\w+)\n(.*?)^```$", re.DOTALL | re.MULTILINE)


def run_session(session, folder, environment):
    for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", session, re.MULTILINE):
        print("$", command, flush=True)
        done = subprocess.run(["bash", "-c", command], cwd=folder, env=environment, text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        missing = [line for line in shown.splitlines() if line not in ["...", *done.stdout.splitlines()]]
        if missing or (done.returncode and not shown):
            sys.exit(f"{done.stdout}\nexit status {done.returncode}; lines not printed: {missing}")


def follow(page, folder, environment):
    text = page.read_text()
    blocks = BLOCK.findall(text)
    if not blocks or 2 * len(blocks) != text.count("```"):
        sys.exit(f"{page}: it has no blocks, or one that would not be run")
    if "In a checkout:" in text:
        shutil.copytree(page.resolve().parents[1] / "golden/scenes", folder / "golden/scenes")
    for lead_in, language, body in blocks:
        if language == "console":
            run_session(body, folder, environment)
        elif name := re.search(r"`([\w.]+)`[^`]*:$", lead_in):
            (folder / name[1]).write_text(body)
        else:
            sys.exit(f"{page}: the block after {lead_in!r} has no file name")


def main(build, library_folder, *pages):
    with tempfile.TemporaryDirectory() as scratch:
        prefix = pathlib.Path(scratch, "prefix")
        subprocess.run(["cmake", "--install", build, "--prefix", prefix], check=True, stdout=subprocess.DEVNULL)
        environment = dict(os.environ, PATH=f"{prefix}/bin:{os.environ['PATH']}",
                           PKG_CONFIG_PATH=f"{prefix}/{library_folder}/pkgconfig",
                           LD_LIBRARY_PATH=f"{prefix}/{library_folder}")
        for page in map(pathlib.Path, pages):
            folder = pathlib.Path(scratch, page.stem)
            folder.mkdir()
            follow(page, folder, environment)


main(*sys.argv[1:])
