#!/usr/bin/env python3
"""Measures certification: of the mutants of renderers that draw wrongly, how many does it fail?

A mutant draws wrongly if a frame of any golden scene, example or workout changes, fails or has
another number of findings. Exits with 1 if too few of those are failed.
"""
import argparse
import collections
import concurrent.futures
import dataclasses
import json
import pathlib
import queue
import random
import subprocess
import sys
import tempfile
from typing import Any

import glsl_mutants
import workouts

Json = dict[str, Any]
ROOT = pathlib.Path(__file__).resolve().parents[2]


@dataclasses.dataclass
class Mutant:
    renderers: list[str]
    place: str
    kind: str
    old: str
    new: str
    choice: Json  # what tells the runner to take it
    wrong_in: str | None = None
    failed: str | None = None

    def __str__(self) -> str:
        old, new = (" ".join(text.split()) for text in (self.old, self.new))
        return f"{self.place}: {self.kind}: {old}  =>  {new}"


class Runners:
    """Processes of runner.c, for several threads to put questions to."""

    def __init__(self, program: pathlib.Path, count: int) -> None:
        self.idle: queue.Queue[subprocess.Popen[str]] = queue.Queue()
        for _ in range(count):
            self.idle.put(subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                           stderr=subprocess.DEVNULL, text=True))

    def close(self) -> None:
        while not self.idle.empty():
            self.idle.get().communicate()

    def ask(self, **question: Any) -> Json:
        runner = self.idle.get()
        assert runner.stdin and runner.stdout
        print(json.dumps(question), file=runner.stdin, flush=True)
        line = runner.stdout.readline()
        self.idle.put(runner)
        if not line:
            sys.exit("the runner has ended")
        answer: Json = json.loads(line) if line.strip() else {"error": "it crashed or hung"}
        return answer


def list_mutants(build: pathlib.Path) -> list[Mutant]:
    mutants = []
    for subject in json.loads((build / "subjects.json").read_text()):
        path, renderers = subject["path"], subject["renderers"].split(",")
        text = (ROOT / path).read_text()
        is_c = path.endswith(".c")
        for each in json.loads((build / f"mutants/{path}.json").read_text()) if is_c else []:
            mutants.append(Mutant(renderers, f"{path}:{each['line']}", each["kind"], each["old"],
                                  each["new"], {"mutant": each["id"]}))
        for found in glsl_mutants.mutants_in_c(text) if is_c else glsl_mutants.mutants_of(text):
            mutants.append(Mutant(renderers, f"{path}:{found.line}", found.kind, found.old,
                                  found.new, {"shader": found.shader}))
    return mutants


def list_scenes(scratch: pathlib.Path) -> list[pathlib.Path]:
    stored = [path for pattern in ("golden/scenes/**/*.json", "examples/*/*.json")
              for path in sorted(ROOT.glob(pattern))
              if {"version", "size"} <= json.loads(path.read_text()).keys()]
    return workouts.write(scratch, ROOT / "golden/scenes") + stored


class Judge:
    """Knows what each scene gives with no mutant, and which mutants it reaches."""

    def __init__(self, runners: Runners, scenes: list[pathlib.Path], without: str) -> None:
        self.runners = runners
        self.without = without
        self.sound = {scene: runners.ask(play=str(scene)) for scene in scenes}
        for scene, answer in self.sound.items():
            if "error" in answer:
                sys.exit(f"{scene} fails with no mutant: {answer['error']}")
            answer["reached"] = set(answer["reached"])

    def scenes_reaching(self, mutant: Mutant) -> list[pathlib.Path]:
        """A renderer's own workout comes first, since it is the likeliest; then the quickest."""
        shader = mutant.choice.get("shader")
        reaching = [scene for scene, sound in self.sound.items()
                    if (any(shader[0] in used for used in sound["shaders"]) if shader
                        else mutant.choice["mutant"] in sound["reached"])]
        return sorted(reaching, key=lambda scene: (not scene.name.startswith(mutant.renderers[0]),
                                                   self.sound[scene]["seconds"]))

    def find_wrong_scene(self, mutant: Mutant) -> str | None:
        for scene in self.scenes_reaching(mutant):
            answer, sound = self.runners.ask(play=str(scene), **mutant.choice), self.sound[scene]
            if answer.get("does_not_compile") and "shader" in mutant.choice:
                return None
            if any(answer.get(key) != sound[key] for key in ("pictures", "findings")):
                return scene.name
        return None

    def first_failure(self, renderers: list[str], choice: Json) -> str | None:
        for renderer in renderers:
            answer = self.runners.ask(certify=renderer, without=self.without, **choice)
            if "error" in answer:
                sys.exit(f"{renderer} cannot be certified: {answer['error']}")
            if answer["failed"]:
                return str(answer["failed"])
        return None

    def judge(self, mutant: Mutant) -> None:
        mutant.wrong_in = self.find_wrong_scene(mutant)
        if mutant.wrong_in:
            mutant.failed = self.first_failure(mutant.renderers, mutant.choice)
            if not mutant.failed:
                print(f"passed, though wrong in {mutant.wrong_in}: {mutant}", flush=True)


def summarize(mutants: list[Mutant]) -> float:
    """Prints the tables, and gives the percentage of wrong mutants that were failed."""
    wrong = [mutant for mutant in mutants if mutant.wrong_in]
    print(f"\n{'renderer':12}{'mutants':>8}{'wrong':>8}{'failed':>8}")
    for name in sorted({mutant.renderers[0] for mutant in mutants}):
        own = [mutant for mutant in mutants if mutant.renderers[0] == name]
        print(f"{name:12}{len(own):8}{sum(bool(each.wrong_in) for each in own):8}"
              f"{sum(bool(each.failed) for each in own):8}")
    checks = collections.Counter(mutant.failed for mutant in wrong if mutant.failed)
    print("\nfirst failed by:", ", ".join(f"{name} {n}" for name, n in checks.most_common()))
    percentage = 100 * checks.total() / len(wrong) if wrong else 0
    print(f"{checks.total()} of the {len(wrong)} that draw wrongly were failed: {percentage:.1f}%")
    return percentage


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=pathlib.Path, help="the build folder")
    parser.add_argument("--count", type=int, help="try so many mutants, at random; by default all")
    parser.add_argument("--seed", type=int, default=0, help="chooses them")
    parser.add_argument("--only", action="append", default=[], metavar="TEXT",
                        help="try only the mutants whose description has this; may be repeated")
    parser.add_argument("--without", default="", metavar="CHECK", help="leave a check out")
    parser.add_argument("--least", type=float, default=98, help="the percentage to reach")
    parser.add_argument("--jobs", type=int, default=2)
    return parser.parse_args()


def main() -> int:
    given = parse_arguments()
    subprocess.run(["cmake", "--build", given.build, "--target", "mutant_runner"], check=True,
                   stdout=subprocess.DEVNULL)
    build = given.build / "tests/mutation"
    with tempfile.TemporaryDirectory() as scratch:
        judge = Judge(Runners(build / "mutant_runner", given.jobs),
                      list_scenes(pathlib.Path(scratch)), given.without)
        known = [mutant for mutant in list_mutants(build)
                 if not given.only or any(text in str(mutant) for text in given.only)]
        mutants = [mutant for mutant in known if judge.scenes_reaching(mutant)]
        print(f"{len(judge.sound)} scenes reach {len(mutants)} of {len(known)} mutants", flush=True)
        mutants = random.Random(given.seed).sample(
            mutants, min(given.count or len(mutants), len(mutants)))
        for renderer in sorted({name for mutant in mutants for name in mutant.renderers}):
            if failed := judge.first_failure([renderer], {}):
                sys.exit(f"{renderer} fails {failed} with no mutant")
        with concurrent.futures.ThreadPoolExecutor(given.jobs) as pool:
            list(pool.map(judge.judge, mutants))
        judge.runners.close()
    return int(summarize(mutants) < given.least)


if __name__ == "__main__":
    sys.exit(main())
