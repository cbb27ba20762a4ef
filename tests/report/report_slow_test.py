"""The HTML report in headless Chromium, used as a reviewer uses it. ASSAY names the command."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.ui import WebDriverWait

HOSTILE = '</script><img src=x id="injected">&amp;'
BLUE, RED, MARK = [0, 0, 255, 255], [200, 0, 0, 255], [255, 0, 0, 255]


def scene(tint, more=0):
    """A dot in the centre, whose tint changes in frame 2. `more` sprites stand behind it."""
    dot = {"type": "sprite", "texture": "white", "position": [14, 6]}
    return json.dumps({
        "version": 1, "size": [32, 16], "clear": "#00000080",
        "textures": {"white": {"pattern": "checker", "size": 4, "colors": ["#ffffff"] * 2}},
        "root": {"type": "retained", "id": "all", "children": [dot] * more + [dot | {"id": HOSTILE}]},
        "frames": [{"repeat": 2}, {"set": {HOSTILE: {"tint": tint}}}]})


def write_report(folder):
    """Checks a passing and a failing case, and keeps nothing of the report but its page."""
    def check(*words):
        return subprocess.run([os.environ["ASSAY"], "check", *words], cwd=folder, check=False,
                              stdout=subprocess.DEVNULL).returncode

    for name in ("a-passes.json", "z-<b>fails.json"):
        (folder / name).write_text(scene("#0000ff"))
    assert check("--update") == 0
    (folder / "z-<b>fails.json").write_text(scene("#c80000", more=1))
    assert check("--report", "report") == 1
    page = (folder / "report/index.html").rename(folder / "alone.html")
    shutil.rmtree(folder / "report")
    return page


def start_browser():
    options = webdriver.ChromeOptions()
    for flag in ("headless", "disable-gpu", "disable-quic", "no-first-run", "disable-sync",
                 "disable-background-networking", "disable-component-update",
                 "window-size=1300,1600", *["no-sandbox"] * (os.geteuid() == 0)):
        options.add_argument(f"--{flag}")
    return webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)


class Report(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.page = write_report(Path(cls.enterClassContext(tempfile.TemporaryDirectory())))
        cls.browser = cls.enterClassContext(start_browser())

    def setUp(self):
        self.browser.get(self.page.as_uri())
        self.wait(lambda: self.all("td[data-tier]") and self.centre() == BLUE)

    def tearDown(self):
        self.assertEqual([e for e in self.browser.get_log("browser") if e["level"] == "SEVERE"], [])

    def wait(self, condition):
        WebDriverWait(self.browser, 30, poll_frequency=0.05).until(lambda _: condition())

    def all(self, selector):
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        return [element.text for element in self.all(selector)]

    def press(self, label):
        self.browser.find_element(By.XPATH, f"//button[text()='{label}']").click()

    def centre(self, pane=0, right=5):
        """The colour that a pane shows just off its centre, clear of the grid and the split."""
        return self.browser.execute_script("""
            const canvas = document.querySelectorAll('canvas')[arguments[0]];
            const x = canvas.width / 2 + arguments[1], y = canvas.height / 2 + 5;
            return [...canvas.getContext('2d').getImageData(x, y, 1, 1).data];""", pane, right)

    def point(self, right):
        canvas = self.all("canvas")[0]
        webdriver.ActionChains(self.browser).move_to_element_with_offset(canvas, right, 2).perform()
        return self.texts(".readout")[0]

    def test_failures_come_first_and_open(self):
        self.assertEqual(self.texts("#totals .badge"), ["1 failed", "1 passed"])
        self.assertEqual(self.texts("summary"), ["failedz-<b>fails.json", "passeda-passes.json"])
        self.assertEqual(len(self.all("details[open]")), 1)

    def test_the_search_hides_other_cases(self):
        self.all("#search")[0].send_keys("PASS")
        self.assertEqual([card.is_displayed() for card in self.all(".case")], [False, True])

    def test_side_by_side_shows_all_three(self):
        self.assertEqual([self.centre(pane) for pane in range(3)], [BLUE, RED, MARK])

    def test_the_slider_wipes_between_them(self):
        self.press("slider")
        self.assertEqual([self.centre(right=-5), self.centre(right=5)], [BLUE, RED])
        self.all("input[type=range]")[0].send_keys(Keys.END)
        self.assertEqual(self.centre(right=5), BLUE)

    def test_blinking_alternates(self):
        self.press("blink")
        for colour in (RED, BLUE, RED):
            self.wait(lambda colour=colour: self.centre() == colour)

    def test_the_diff_stands_alone(self):
        self.press("diff")
        self.assertEqual((len(self.all("canvas")), self.centre()), (1, MARK))

    def test_a_pixel_gives_its_exact_values(self):
        self.assertRegex(self.point(2),
                         r"\(16, 8\) +expected 0 0 255 255 +actual 200 0 0 255 +delta 200 0 -255 0")
        self.assertIn("expected 0 0 0 128", self.point(80))

    def test_zooming_to_the_change_magnifies_it(self):
        self.press("zoom to change")
        self.assertIn("(17, 8)", self.point(80))

    def test_counters_and_tiers_are_tabled(self):
        self.assertIn("0 submitted_nodes 1 2 +1", self.texts("tbody tr"))
        self.assertEqual(self.texts("td[data-tier]"), ["collect", "replay", "patch"])

    def test_the_painters_are_named_and_stay_text(self):
        painters = self.texts(".painters li")
        self.assertTrue(any("glDrawArraysInstanced" in line for line in painters), painters)
        self.assertTrue(any(HOSTILE in line for line in painters), painters)
        self.assertEqual(self.all("#injected, b"), [])

    def test_float_and_integer_attachments_show_their_own_values(self):
        def run(option, *settings):
            words = ["run", "--frame-end", "finish", "--golden", "runs", *option, "--"]
            return subprocess.run([os.environ["ASSAY"], *words, os.environ["OFFSCREEN"], "finish",
                                   *settings], cwd=self.page.parent, check=False).returncode

        self.assertEqual(run(["--update"], "float=100", "uint=300"), 0)
        self.assertEqual(run([], "float=500", "uint=70000"), 1)
        self.browser.get((self.page.parent / "assay-run/report/index.html").as_uri())
        self.wait(lambda: len(self.all(".range")) >= 2 and self.centre()[3])
        self.assertIn("white is 500", self.texts(".range")[0])
        self.assertIn("white is 70000", self.texts(".range")[1])
        self.press("zoom to change")
        self.assertEqual([self.centre(0)[0], self.centre(1)[0]], [51, 255])
        self.assertRegex(self.point(2), r"expected 100 .* actual 500 .* delta 400 ")


if __name__ == "__main__":
    unittest.main()
