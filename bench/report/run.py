#!/usr/bin/python3
"""Times how soon Chromium shows the report of a suite whose every case fails."""

import argparse
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from selenium.webdriver.chrome.options import Options
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.chrome.webdriver import WebDriver

ATLAS = Path(__file__).resolve().parents[2] / "golden/scenes/atlas.png"

# Notes the time of the frame after the one in which the first thumbnail has pixels.
WATCH = """
window.shown = new Promise(resolve => requestAnimationFrame(function look() {
  const pen = document.querySelector('.thumbnails canvas')?.getContext('2d');
  const isShown = pen?.getImageData(40, 26, 1, 1).data[3];
  requestAnimationFrame(isShown ? () => resolve(performance.now()) : look);
}));"""


def write_report(assay: str, folder: Path, cases: int, size: list[int]) -> Path:
    """Each case is another field of 16 rotated sprites, which then moves by a pixel."""
    for shift, option, status in ((0, "--update", 0), (1, "--report=report", 1)):
        for index in range(cases):
            sprite = {"type": "sprite", "id": f"field-{index % 20}", "texture": "atlas",
                      "scale": size[0] / 2048, "rotation": index * 0.36, "position": [shift, 0],
                      "grid": {"count": [4, 4], "step": size[0] / 4}}
            (folder / f"{index}.json").write_text(json.dumps({
                "version": 1, "size": size, "clear": "#101820",
                "textures": {"atlas": {"file": str(ATLAS)}},
                "root": {"type": "container", "children": [sprite]}}))
        done = subprocess.run([assay, "check", option], cwd=folder, stdout=subprocess.DEVNULL)
        if done.returncode != status:
            raise SystemExit(f"assay check {option} exited with {done.returncode}")
    return folder / "report/index.html"


def start_browser() -> WebDriver:
    options = Options()
    options.set_capability("pageLoadStrategy", "eager")
    for flag in ("headless", "disable-gpu", "disable-quic", "no-first-run", "disable-sync",
                 "disable-background-networking", "disable-component-update",
                 "window-size=1280,900", *["no-sandbox"] * (os.geteuid() == 0)):
        options.add_argument(f"--{flag}")
    return WebDriver(service=Service(shutil.which("chromedriver") or ""), options=options)


def measure(browser: WebDriver, page: Path) -> list[float]:
    """Seconds until the list is shown, until all is read, and of the processor for all that."""
    browser.switch_to.new_window("tab")
    browser.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", {"source": WATCH})
    browser.get(page.as_uri())
    shown, read = browser.execute_script(
        "return shown.then(time => [time, performance.getEntries()[0].domInteractive])")
    browser.execute_cdp_cmd("Performance.enable", {})
    metrics = browser.execute_cdp_cmd("Performance.getMetrics", {})["metrics"]
    return [shown / 1000, read / 1000,
            *(it["value"] for it in metrics if it["name"] == "ProcessTime")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--assay", default="build/bin/assay")
    parser.add_argument("--cases", type=int, default=1000)
    parser.add_argument("--size", type=int, nargs=2, default=[320, 180])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, start_browser() as browser:
        page = write_report(os.path.abspath(options.assay), Path(folder), options.cases,
                            options.size)
        best = map(min, zip(*(measure(browser, page) for _ in range(3))))
        print("| failures | page MB | list shown s | all read s | processor s |\n"
              + "|---" * 5 + "|")
        print(f"| {options.cases} | {page.stat().st_size / 1e6:.0f} |",
              *(f"{seconds:.2f} |" for seconds in best))


if __name__ == "__main__":
    main()
