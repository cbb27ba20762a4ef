"""The HTML report in headless Chromium, used as a reviewer uses it.

ASSAY names the command. If SCREENSHOTS names a folder, the reviews leave their pictures there.
"""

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

ASSAY = os.environ["ASSAY"]
MARKUP = '</script><img src=x id="injected">&amp;'
AWKWARD = "--it's <b>$(exit 1) *&#+%.json"
BLUE, RED, MARK = [0, 0, 255, 255], [200, 0, 0, 255], [255, 0, 0, 255]
FILLERS = [f"m{number}.json" for number in range(12)]
FAILURES = [AWKWARD, "a.json", "data.json", *FILLERS, "tab\tand\\.json"]


def scene(tint, more=0):
    """A dot in the centre, whose tint changes in frame 2. `more` stand in a corner."""
    dot = {"type": "sprite", "texture": "white", "position": [14, 6]}
    return json.dumps({
        "version": 1, "size": [32, 16], "clear": "#00000020",
        "textures": {"white": {"pattern": "checker", "size": 4, "colors": ["#ffffff"] * 2}},
        "root": {"type": "retained", "id": "all",
                 "children": [dot | {"position": [0, 0]}] * more + [dot | {"id": MARKUP}]},
        "frames": [{"repeat": 2}, {"set": {MARKUP: {"tint": tint}}}]})


def assay(folder, *words):
    return subprocess.run([ASSAY, *words], cwd=folder, check=False,
                          stdout=subprocess.DEVNULL).returncode


def write_failing_suite(folder):
    folder.mkdir()
    for name in [*FAILURES, "passes.json"]:
        (folder / name).write_text(scene("#0000ff"))
    assert assay(folder, "check", "--update") == 0
    for name in FAILURES:
        (folder / name).write_text(scene("#c80000", more=name == "data.json"))
    assert assay(folder, "check") == 1


def start_browser():
    options = webdriver.ChromeOptions()
    for flag in ("headless", "disable-gpu", "disable-quic", "no-first-run", "disable-sync",
                 "disable-background-networking", "disable-component-update",
                 "disable-smooth-scrolling", *["no-sandbox"] * (os.geteuid() == 0)):
        options.add_argument(f"--{flag}")
    return webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)


class Report(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.scratch = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.suite = cls.scratch / "suite"
        write_failing_suite(cls.suite)
        # As from CI: the report lies outside the checkout.
        cls.report = (cls.suite / "assay-report").rename(cls.scratch / "Bo's 100% + report (1)")
        cls.browser = cls.enterClassContext(start_browser())

    def setUp(self):
        self.screen(1280, "light")

    def tearDown(self):
        self.assertEqual([e for e in self.browser.get_log("browser") if e["level"] == "SEVERE"], [])

    def devtools(self, command, **arguments):
        return self.browser.execute_cdp_cmd(command, arguments)

    def script(self, text, *arguments):
        return self.browser.execute_script(text, *arguments)

    def screen(self, width, scheme):
        self.devtools("Emulation.setDeviceMetricsOverride", width=width, height=800,
                      deviceScaleFactor=1, mobile=False)
        self.devtools("Emulation.setEmulatedMedia",
                      features=[{"name": "prefers-color-scheme", "value": scheme}])
        self.look = f"{width}-{scheme}"

    def open(self, place="", page=None):
        self.browser.get("about:blank")
        self.browser.get((page or self.report / "index.html").as_uri() + place)
        self.wait(lambda: self.all("h1"))

    def open_case(self, place="#case=a.json", page=None):
        self.open(place, page)
        self.wait_for_images()

    def wait(self, condition):
        WebDriverWait(self.browser, 30, poll_frequency=0.05).until(lambda _: condition())

    def wait_for_images(self):
        self.wait(lambda: self.script("return document.querySelector('.pane canvas')?.width > 1"))

    def wait_for_case(self, name):
        self.wait(lambda: self.texts("h1") == [f"failed{name}"])
        self.wait_for_images()

    def all(self, selector):
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        return self.script("return [...document.querySelectorAll(arguments[0])]"
                           ".map(node => node.textContent)", selector)

    def act(self):
        return webdriver.ActionChains(self.browser, duration=0)

    def centred(self, element):
        self.script("arguments[0].scrollIntoView({block: 'center'})", element)
        return element

    def press(self, label):
        self.centred(self.browser.find_element(By.XPATH, f"//button[text()='{label}']")).click()

    def type(self, *keys):
        self.act().send_keys(*keys).perform()

    def scroll(self):
        return self.script("return scrollY")

    def zoom(self):
        return int(self.texts(".zoom")[0].rstrip("%")) / 100

    def readout(self):
        return " | ".join(self.texts(".readout dd"))

    def colours(self, x, y, width, height, pane=0):
        """The colours in a box of a pane, whose place is counted from the centre."""
        data = self.script("""
            const [x, y, width, height, pane] = arguments;
            const canvas = document.querySelectorAll('.pane canvas')[pane];
            return [...canvas.getContext('2d').getImageData(
                (canvas.width >> 1) + x, (canvas.height >> 1) + y, width, height).data];""",
                           x, y, width, height, pane)
        return [data[at:at + 4] for at in range(0, len(data), 4)]

    def centre(self, pane=0, right=5):
        return self.colours(right, 5, 1, 1, pane)[0]

    def thumbnails(self, y):
        """A colour from the middle column of each thumbnail of the first row."""
        return self.script("""
            return [...document.querySelectorAll('.row:first-child canvas')].map(canvas =>
                [...canvas.getContext('2d').getImageData(40, arguments[0], 1, 1).data]);""", y)

    def point(self, right, down=2):
        canvas = self.centred(self.all(".pane canvas")[0])
        self.act().move_to_element_with_offset(canvas, right, down).perform()
        return self.readout()

    def middle_of_pane(self):
        return self.script("""const box = document.querySelector('.pane').getBoundingClientRect();
                              return {x: box.x + box.width / 2, y: box.y + box.height / 2}""")

    def inspect(self, name):
        """What holds of every screen."""
        self.assertEqual(self.script("const page = document.documentElement;"
                                     "return page.scrollWidth - page.clientWidth"), 0)
        self.assertEqual(self.all("#injected, img, b b"), [])
        if "SCREENSHOTS" in os.environ:
            self.browser.save_screenshot(f"{os.environ['SCREENSHOTS']}/{name}-{self.look}.png")

    def pasted(self):
        self.wait(lambda: self.texts("footer button") == ["Copied"])
        self.script("document.body.appendChild(Object.assign(document.createElement('textarea'),"
                    "{id: 'paste'})).focus()")
        self.act().key_down(Keys.CONTROL).send_keys("v").key_up(Keys.CONTROL).perform()
        return self.all("#paste")[0].get_property("value")

    def accepted_by(self, command):
        """The cases whose goldens a command replaces, in a copy of the checkout."""
        checkout = Path(tempfile.mkdtemp(dir=self.scratch))
        shutil.copytree(self.suite, checkout, dirs_exist_ok=True)
        shutil.copytree(self.report, checkout / "assay-report")
        subprocess.run(["sh", "-c", command], cwd=checkout, check=True, stdout=subprocess.DEVNULL,
                       env={"PATH": str(Path(ASSAY).parent)}, executable="/bin/sh")
        goldens = {name: name.replace(".json", ".expected.2.png") for name in FAILURES}
        return [name for name, golden in goldens.items()
                if (checkout / golden).read_bytes() != (self.suite / golden).read_bytes()]

    def each_screen(self, review):
        for width, scheme in ((1280, "light"), (1280, "dark"), (400, "light"), (400, "dark")):
            with self.subTest(width=width, scheme=scheme):
                self.screen(width, scheme)
                self.open()
                self.script("sessionStorage.clear()")
                self.open()
                review(width)

    def review_by_mouse(self, width):
        self.assertEqual(self.texts("#totals .badge"), ["16 failed", "1 passed"])
        self.assertEqual(self.texts(".row b") + self.texts(".plain"), [*FAILURES, "passes.json"])
        self.wait(lambda: self.thumbnails(26) == [BLUE, RED, MARK])
        self.inspect("overview")
        self.all(".row a")[0].click()
        self.wait_for_case(AWKWARD)
        self.assertEqual([self.centre(pane) for pane in range(3)], [BLUE, RED, MARK])
        columns = {canvas.rect["x"] for canvas in self.all(".pane canvas")}
        self.assertEqual(len(columns), 3 if width > 400 else 1)
        self.assertIn("differs", self.texts(".legend span"))
        self.assertEqual(self.point(2), "(16, 8) | 0 0 255 255 | 200 0 0 255 | +200 0 -255 0")
        self.all(".accept")[0].click()
        self.inspect("case")
        self.press("Next")
        self.wait_for_case("a.json")
        self.press("Zoom to change")
        self.assertIn([255] * 3, [colour[:3] for colour in self.colours(3, 3, 50, 50)])
        self.inspect("values")
        self.all("nav a")[0].click()
        self.wait(lambda: self.all(".row"))
        self.centred(self.all(".tick")[1]).click()
        self.press("Copy")
        self.inspect("ticked")
        self.assertEqual(self.accepted_by(self.pasted()), [AWKWARD, "a.json"])

    def review_by_keyboard(self, _):
        self.type("jj", Keys.ENTER)
        self.wait_for_case("a.json")
        self.type("x2z")
        self.assertEqual(self.readout(), "(14, 6) | 0 0 255 255 | 200 0 0 255 | +200 0 -255 0")
        self.type(Keys.LEFT, Keys.DOWN)
        self.assertEqual(self.readout(), "(13, 7) | 0 0 0 32 | 0 0 0 32 | 0 0 0 0")
        self.inspect("slider")
        self.type("j")
        self.wait_for_case("data.json")
        self.assertEqual(self.texts(".controls [aria-pressed=true]"), ["Slider"])
        self.type("kk")
        self.wait_for_case(AWKWARD)
        self.type("?")
        self.assertIn("next and previous case", self.all("dialog")[0].text)
        self.inspect("keys")
        self.type(Keys.ESCAPE)
        self.type("/TAB", Keys.ENTER, "xc")
        self.assertEqual(self.accepted_by(self.pasted()), ["a.json", FAILURES[-1]])

    def test_a_whole_review_by_mouse(self):
        self.each_screen(self.review_by_mouse)

    def test_a_whole_review_by_keyboard(self):
        self.each_screen(self.review_by_keyboard)

    def test_a_shared_cause_lists_its_cases_and_a_case_shows_where_its_own_is(self):
        self.open()
        shared = self.all("[data-cause]")
        self.assertRegex(shared[0].text, "^1[56] .*cases changed")
        self.assertIn(MARKUP, shared[0].text)
        self.type("/added", Keys.ESCAPE)
        self.assertEqual(self.texts(".row b"), ["data.json"])
        self.open()
        self.all("[data-cause]")[0].click()
        self.assertEqual(self.texts(".plain"), [])
        self.open_case()
        self.assertRegex(self.texts(".causes span")[0], "(?i)#0000ff.*#c80000")
        self.assertIn(MARKUP, self.texts(".causes span")[0])
        fitted = self.zoom()
        self.press("Show")
        self.wait(lambda: self.zoom() > fitted)

    def test_a_page_that_was_moved_alone_names_the_folder_it_was_written_to(self):
        self.open_case(page=Path(shutil.copy(self.report / "index.html", self.scratch / "a.html")))
        self.type(Keys.ESCAPE, "ac")
        command = self.pasted()
        self.assertEqual(command, "assay accept assay-report")
        self.assertEqual(self.accepted_by(command), FAILURES)

    def test_reload_and_back_keep_the_place_the_filter_and_the_ticks(self):
        self.open()
        self.script("sessionStorage.clear()")
        self.open()
        self.type("/m", Keys.ESCAPE)
        self.centred(self.all(".row a")[-1])
        listed, scroll = self.texts(".row b"), self.scroll()
        self.assertGreater(scroll, 0)
        self.all(".row a")[-1].click()
        self.wait_for_case(listed[-1])
        self.type("x4")
        self.script("scrollTo(0, 200)")
        self.wait(lambda: self.script("return history.state?.scrollY") == 200)
        self.browser.refresh()
        self.wait_for_case(listed[-1])
        self.assertEqual(self.scroll(), 200)
        self.assertEqual(self.texts("figcaption"), ["diff"])
        self.assertTrue(self.all(".accept input")[0].is_selected())
        for move in (self.browser.back, self.browser.refresh):
            move()
            self.wait(lambda: self.texts(".row b") == listed and self.scroll() == scroll)
            self.assertEqual(self.all("#search")[0].get_property("value"), "m")

    def test_a_filter_with_no_match_and_a_link_to_no_case_say_so(self):
        self.open("#search=nothing&case=gone")
        self.assertIn("No case matches", self.texts(".empty")[0])
        self.assertIn('no case "gone"', self.texts(".warning")[0])
        self.open("#search=nothing")
        self.browser.find_element(By.LINK_TEXT, "Clear the filter").click()
        self.all("[data-outcome=passed]")[0].click()
        self.assertEqual(self.texts(".case"), ["passes.json"])

    def test_the_wheel_scrolls_and_only_zooms_with_control(self):
        self.open_case()
        fitted = self.zoom()

        def turn(notches, modifiers):
            for _ in range(abs(notches)):
                self.devtools("Input.dispatchMouseEvent", type="mouseWheel", deltaX=0,
                              deltaY=120 * notches / abs(notches), modifiers=modifiers,
                              **self.middle_of_pane())

        turn(-2, modifiers=2)
        self.wait(lambda: self.zoom() > 2 * fitted)
        turn(8, modifiers=2)
        self.wait(lambda: self.zoom() == fitted)
        self.assertEqual(self.scroll(), 0)
        turn(1, modifiers=0)
        self.wait(lambda: self.scroll() > 0)
        self.assertEqual(self.zoom(), fitted)

    def test_a_swipe_scrolls_and_a_pinch_zooms(self):
        def touch(*paths):
            middle = self.middle_of_pane()
            for step in range(6):
                points = [{"id": finger, "x": middle["x"] + x * (step + 1),
                           "y": middle["y"] + y * step} for finger, (x, y) in enumerate(paths)]
                self.devtools("Input.dispatchTouchEvent", touchPoints=points,
                              type="touchMove" if step else "touchStart")
            self.devtools("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])

        self.screen(400, "light")
        self.devtools("Emulation.setTouchEmulationEnabled", enabled=True)
        self.addCleanup(self.devtools, "Emulation.setTouchEmulationEnabled", enabled=False)
        self.open_case()
        fitted = self.zoom()
        touch((-15, 0), (15, 0))
        self.wait(lambda: self.zoom() > 2 * fitted)
        touch((0, -30))
        self.wait(lambda: self.scroll() > 50)

    def test_the_divider_wipes_and_does_not_pan(self):
        self.open_case("#case=a.json&mode=slider")
        self.type("+")
        self.assertEqual([self.centre(right=-20), self.centre(right=20)], [BLUE, RED])
        pixel = self.point(100)
        divider = self.all(".divider")[0]
        self.act().drag_and_drop_by_offset(divider, 200, 0).perform()
        self.assertEqual((self.centre(right=20), self.point(100)), (BLUE, pixel))
        divider.send_keys(Keys.HOME)
        self.assertEqual(self.centre(right=-20), RED)
        self.point(100)
        self.act().click_and_hold().move_by_offset(-120, 0).release().perform()
        self.assertNotEqual(self.point(100), pixel)

    def test_a_change_of_mode_refits(self):
        self.open_case()
        beside = self.zoom()
        self.press("Diff")
        self.assertGreater(self.zoom(), 2 * beside)
        self.assertEqual((len(self.all(".pane")), self.centre()), (1, MARK))
        self.press("Side by side")
        self.assertEqual(self.zoom(), beside)

    def test_blinking_alternates(self):
        self.open_case("#case=a.json&mode=blink")
        for colour in (RED, BLUE, RED):
            self.wait(lambda colour=colour: self.centre() == colour)

    def test_values_on_translucent_pixels_stand_out_from_the_page(self):
        for scheme, is_light_ink in (("dark", True), ("light", False)):
            self.screen(1280, scheme)
            self.open_case()
            self.type("z")
            pixel_left_of_dot = self.colours(-165, 3, 50, 50)
            ink = {colour[0] > 128 for colour in pixel_left_of_dot if colour[3] > 200}
            self.assertEqual(ink, {is_light_ink})

    def test_counters_are_shown_changed_or_not(self):
        self.open_case("#case=data.json")
        self.assertIn("submitted_nodes012+1 (+100.0%)", self.texts("tbody tr"))
        self.assertEqual(self.texts("td[data-tier]"), ["collect", "replay", "patch"])
        self.open_case()
        self.assertIn("No counter changed in 3 frames.", self.texts(".tables .hint"))
        self.assertIn("draw_calls", self.texts("td"))

    def test_the_details_are_whole_and_have_no_paths(self):
        self.open_case("#case=data.json")
        details = self.all("pre")[0]
        self.assertIn("32 pixels differ", details.text)
        self.assertNotIn(".png", details.text)
        self.assertEqual(details.get_property("scrollHeight"), details.get_property("clientHeight"))

    def test_certification_is_grouped_by_renderer_with_reasons_for_skips(self):
        assay(self.scratch, "certify", "--renderer", "sprite", "--renderer", "shape",
              "--report", "certified")
        cases = json.loads((self.scratch / "certified/results.json").read_text())["cases"]
        self.open(page=self.scratch / "certified/index.html")
        self.assertEqual(self.texts(".list h2 > :first-child"), ["shape", "sprite"])
        reasons = [it["details"].strip() for it in cases if it["outcome"] == "skipped"]
        self.assertTrue(reasons)
        self.assertEqual([reason.text for reason in self.all(".reason")], reasons)
        self.inspect("certification")

    def test_float_and_integer_attachments_show_their_own_values(self):
        def run(option, *settings):
            return assay(self.scratch, "run", "--frame-end", "finish", "--golden", "runs", *option,
                         "--", os.environ["OFFSCREEN"], "finish", *settings)

        self.assertEqual(run(["--update"], "float=100", "uint=300"), 0)
        self.assertEqual(run([], "float=500", "uint=70000"), 1)
        self.open(page=self.scratch / "assay-run/report/index.html")
        self.wait(lambda: self.thumbnails(46)[:2] == [[51, 0, 0, 255], [255, 0, 0, 255]])
        self.type("j", Keys.ENTER)
        self.wait(lambda: "white is 500" in "".join(self.texts(".range")))
        self.type("z")
        self.assertRegex(self.readout(), r"\| 100 .* \| 500 .* \| \+400 ")
        self.inspect("float")
        bottom_row = [self.colours(-10, 150, 1, 1, pane)[0] for pane in (0, 1)]
        self.assertEqual(bottom_row, [[51, 0, 0, 255], [255, 0, 0, 255]])
        self.type("]")
        self.wait(lambda: "white is 70000" in "".join(self.texts(".range")))
        self.type("z")
        self.assertRegex(self.readout(), r"\| 300 .* \| 70000 .* \| \+69700 ")

    def test_a_report_of_version_1_is_merged_shown_and_accepted(self):
        old = shutil.copytree(Path(__file__).parent / "../fixtures/goldens-1", self.scratch / "old")
        self.assertEqual(assay(old, "merge", "report", "--report", "merged"), 1)
        self.open_case("#case=scenes/changed.json", old / "merged/index.html")
        self.assertTrue(self.texts(".painters li"))
        self.type("xc")
        self.assertEqual(assay(old, *self.pasted().split()[1:]), 0)
        self.assertEqual(assay(old, "check", "scenes/changed.json"), 0)

    def test_an_image_that_the_page_has_no_room_for_is_shown_from_beside_it(self):
        lines = (self.report / "index.html").read_text().splitlines(keepends=True)
        page = self.report / "bare.html"
        page.write_text("".join(line for line in lines if 'type="image/png"' not in line))
        self.open_case(page=page)
        self.assertEqual(self.texts("figcaption"), ["expected 32 × 16", "actual 32 × 16", "diff"])

    def test_of_a_thousand_failures_only_those_near_the_screen_are_decoded(self):
        results = json.loads((self.report / "results.json").read_text())
        results["cases"] = [results["cases"][1] | {"name": f"{at:03}"} for at in range(1000)]
        many = shutil.copytree(self.report, self.scratch / "many")
        (many / "results.json").write_text(json.dumps(results))
        self.assertEqual(assay(self.scratch, "merge", "many", "--report", "thousand"), 1)
        self.open(page=self.scratch / "thousand/index.html")
        self.wait(lambda: self.all("canvas"))
        self.assertEqual(len(self.texts(".row")), 1000)
        self.assertLess(len(self.texts("canvas")), 3 * 30)
        self.open_case("#case=999", self.scratch / "thousand/index.html")
        self.assertEqual(self.centre(), BLUE)


if __name__ == "__main__":
    unittest.main()
