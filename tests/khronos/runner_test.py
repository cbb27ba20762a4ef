#!/usr/bin/env python3
"""What run.py makes of a suite that passes, fails, dies or draws on another driver.

Started with the options of the suites' programs, this file stands in for one. Its cases are the
lines of plan.txt, each with what it is to do.
"""

import os
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path


def stand_in():
    options = dict(word.split("=", 1) for word in sys.argv[1:])
    plan = dict(line.split() for line in Path("plan.txt").read_text().splitlines())
    if "--deqp-runmode" in options:
        prefix = options["--deqp-case"].rstrip("*")
        print(*(f"TEST: {case}" for case in plan if case.startswith(prefix)), sep="\n")
        return
    with open(options["--deqp-log-filename"], "w", buffering=1) as log:
        print(f'#sessionInfo renderer "{os.environ["RENDERER"]}"', file=log)
        for case in Path(options["--deqp-caselist-file"]).read_text().split():
            with open("ran.txt", "a") as ran:
                print(case, options["--deqp-gl-config-name"], file=ran)
            print(f"\n#beginTestCaseResult {case}", file=log)
            if plan[case] == "die":
                os.kill(os.getpid(), 9)
            if plan[case] == "hang":
                time.sleep(60)
            print(f'<Result StatusCode="{plan[case]}">why</Result>\n#endTestCaseResult', file=log)


class RunnerTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="two words")))
        program = self.folder / "glcts"
        program.write_text(f'#!/bin/sh\nexec "{sys.executable}" "{Path(__file__).resolve()}" "$@"')
        program.chmod(0o755)
        self.write("libassay-fakegl.so", "a build")
        self.write("list.txt", "")

    def write(self, name, text):
        (self.folder / name).write_text(text)

    def read(self, name):
        return (self.folder / name).read_text()

    def khronos(self, plan, *options, renderer="Assay", suite="KHR-GLES3"):
        self.write("plan.txt", "".join(f"{suite}.{line}\n" for line in plan.split(", ")))
        self.write("ran.txt", "")
        command = [sys.executable, "-B", Path(__file__).resolve().with_name("run.py"), ".",
                   "--driver=assay", "--out=out", "--list=list.txt", *options]
        if "--group" not in options:
            command += ["--group", suite]
        done = subprocess.run(command, cwd=self.folder, env=os.environ | {"RENDERER": renderer},
                              text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self.output = done.stdout
        return done.returncode

    def test_any_departure_from_the_list_fails(self):
        self.write("list.txt", "NotSupported KHR-GLES3.b.*\n")
        self.assertEqual(self.khronos("a.x QualityWarning, b.x NotSupported"), 0)
        self.assertEqual(self.khronos("a.x NotSupported, a.y Fail, b.x Pass"), 1)
        self.assertIn("3 not as expected", self.output)
        self.assertIn("Pass, not NotSupported: KHR-GLES3.b.x", self.output)

    def test_it_goes_on_after_a_crash_and_a_hang(self):
        self.assertEqual(self.khronos("a die, b Pass"), 1)
        self.assertIn("2 cases: 1 Crash, 1 Pass", self.output)
        self.assertEqual(self.khronos("a hang", "--timeout=3"), 1)
        self.assertIn("Timeout, not Pass: KHR-GLES3.a", self.output)

    def test_another_driver_or_no_case_gives_no_verdict(self):
        self.assertEqual(self.khronos("a Pass", renderer="llvmpipe"), 2)
        self.assertIn("GL_RENDERER is llvmpipe", self.output)
        self.assertEqual(self.khronos("a Pass", "--group", "KHR-GLES3.b"), 2)
        self.assertEqual(self.khronos("a Pass", "--group", "KHR-GLES2"), 2)

    def test_a_resumed_run_keeps_the_results_of_the_same_build(self):
        self.assertEqual(self.khronos("a Fail, b Pass", "--group", "KHR-GLES3.a"), 1)
        self.assertEqual(self.khronos("a Pass, b Pass", "--resume"), 1)
        self.assertEqual(self.read("ran.txt"), "KHR-GLES3.b rgba8888d24s8ms0\n")
        self.write("libassay-fakegl.so", "another build")
        self.assertEqual(self.khronos("a Pass, b Pass", "--resume"), 2)

    def test_an_update_names_whole_groups_and_keeps_what_did_not_run(self):
        self.write("list.txt", "Fail KHR-GLES2.a\nNotSupported KHR-GLES3.b.*\nFail KHR-GLES3.c\n")
        plan = "a.x Fail, a.y Fail, b.x Pass, b.y Pass, c Pass"
        self.khronos(plan, "--update", "--group", "KHR-GLES3.a", "--group", "KHR-GLES3.b.x")
        self.assertEqual([line for line in self.read("list.txt").splitlines() if line[0] != "#"],
                         ["Fail KHR-GLES2.a", "Fail KHR-GLES3.a.*", "NotSupported KHR-GLES3.b.y",
                          "Fail KHR-GLES3.c"])

    def test_a_sample_has_quick_groups_whole_and_multisampling_its_configuration(self):
        plan = ", ".join(f"{group}.{n} Pass" for group in ("state_query", "multisample")
                         for n in range(64))
        self.assertEqual(self.khronos(plan, "--sample=4", suite="dEQP-GLES3.functional"), 0)
        self.assertEqual(self.read("ran.txt").count("ms0"), 64)
        self.assertIn(self.read("ran.txt").count("ms4"), range(8, 25))


if __name__ == "__main__":
    if len(sys.argv) > 1 and sys.argv[1].startswith("--deqp"):
        stand_in()
    else:
        unittest.main()
