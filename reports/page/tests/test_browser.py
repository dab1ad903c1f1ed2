"""report.html in headless Chromium. POOLCHECK is the path of the program."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import pages

try:
    from playwright.sync_api import expect, sync_playwright
except ImportError:
    sync_playwright = None

CHROMIUM = shutil.which("chromium-headless-shell") or shutil.which("chromium")
PHONE = {"width": 360, "height": 740}


class PageTest(unittest.TestCase):
    """Each test also asserts an empty console, and no request but that for the page."""

    @classmethod
    def setUpClass(cls):
        if not (sync_playwright and CHROMIUM):
            if os.environ.get("POOLCHECK_REQUIRE_BROWSER"):
                raise RuntimeError("Playwright or Chromium is missing")
            raise unittest.SkipTest("needs Playwright and Chromium: run .ci/browser")
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.real = pages.real_run(cls.folder / "real")
        pages.render(pages.gallery(cls.real), cls.folder / "gallery")
        pages.render(pages.hostile(cls.real), cls.folder / "hostile")
        playwright = cls.enterClassContext(sync_playwright())
        cls.browser = playwright.chromium.launch(executable_path=CHROMIUM)
        cls.addClassCleanup(cls.browser.close)
        expect.set_options(timeout=30_000)

    def open(self, name, finding=None, **options):
        context = self.browser.new_context(**options)
        self.addCleanup(context.close)
        context.grant_permissions(["clipboard-read", "clipboard-write"])
        self.page = page = context.new_page()
        self.url = url = (self.folder / name / "report.html").as_uri()
        self.noise = noise = []
        page.on("console", lambda message: noise.append(message.text))
        page.on("pageerror", lambda error: noise.append(str(error)))
        page.on("request", lambda request: request.url == url or noise.append(request.url))
        self.addCleanup(lambda: self.assertEqual(noise, []))
        page.goto(url + (f"#finding-{finding}" if finding else ""))
        return page

    def shown(self, selector):
        return self.page.locator(f".finding:visible {selector}")

    def assert_shows(self, finding):
        expect(self.page.locator(".finding:visible")).to_have_id(f"finding-{finding}")

    def assert_lists(self, *findings):
        links = self.page.locator(".index a:visible")
        listed = links.evaluate_all("links => links.map(link => link.hash)")
        self.assertCountEqual(listed, [f"#finding-{finding}" for finding in findings])

    def assert_lights(self, taps, working):
        values = "cells => cells.map(cell => cell.firstChild.textContent).join(' ')"
        self.assertEqual(self.shown(".tap").evaluate_all(values), taps)
        expect(self.shown(".workings > :visible")).to_contain_text(working)

    def copied_by(self, button):
        button.click()
        expect(button).to_have_text("Copied")
        return self.page.evaluate("navigator.clipboard.readText()")

    def style_of(self, selector, name):
        script = "(element, name) => getComputedStyle(element)[name]"
        return self.page.locator(selector).first.evaluate(script, name)

    def test_a_real_run_opens_on_its_verdict_and_first_finding(self):
        page = self.open("real")
        findings = self.real["findings"]
        expect(page.locator("h1")).to_have_text(f"Failed: {len(findings)} new findings")
        expect(self.shown("h3")).to_be_in_viewport()
        for finding in findings:
            page.click(f".index a[href='#finding-{finding['id']}']")
            expect(self.shown("h3")).to_have_text(f"libtorch {finding['explanation']}")
            rule = self.real["rules"][finding["rule"]]
            for part in ("statement", "standing", "source"):
                expect(self.shown(".rule")).to_contain_text(rule[part])
            expect(self.shown(".actual td mark").first).to_be_visible()

    def test_the_bar_leads_to_the_other_views(self):
        page = self.open("real")
        native = self.real["targets"][0]["paths"]["native"]
        for label, section, text in (
            ("Readings", "readings", "torch"),
            ("Situations", "reach", "overhang"),
            ("Targets", "targets", f"{native} native"),
            ("Rerun", "rerun", self.real["run"]["cpu"]),
        ):
            page.get_by_role("link", name=label, exact=True).click()
            expect(page.locator(f"#{section} h2")).to_be_in_viewport()
            expect(page.locator(f"#{section}")).to_contain_text(text)

    def test_a_copied_command_fails_as_the_finding_did(self):
        self.open("real")
        command = self.copied_by(self.shown("> .copyable button"))
        done = subprocess.run(
            command, shell=True, cwd=self.folder, capture_output=True, text=True, check=False
        )
        self.assertEqual(done.returncode, 1, done.stderr)
        self.assertIn(self.shown(".message").inner_text(), done.stdout)

    def test_reproducers_are_linked_and_copied_as_written(self):
        self.open("gallery", "a1")
        links = self.shown("a[href^='reproducers/']").all()
        self.assertIn("model.onnx", [Path(link.get_attribute("href")).name for link in links])
        for link in links:
            self.assertTrue((self.folder / "gallery" / link.get_attribute("href")).is_file())
        boxes = self.shown(".texts .copyable").all()
        self.assertGreaterEqual(len(boxes), 3)
        for box in boxes:
            file = self.folder / "gallery" / box.locator("a").get_attribute("href")
            self.assertEqual(self.copied_by(box.locator("button")), file.read_text())

    def test_copying_works_without_the_clipboard_api(self):
        page = self.open("real")
        page.evaluate("navigator.clipboard.writeText = undefined")
        self.assertIn("--no-baseline --out", self.copied_by(page.locator("#rerun button")))

    def test_each_finding_has_a_link(self):
        page = self.open("gallery", "a3")
        self.assert_shows("a3")
        self.assertEqual(self.copied_by(self.shown("header button")), f"{self.url}#finding-a3")
        page.click(".index a[href='#finding-a4']")
        expect(page).to_have_url(f"{self.url}#finding-a4")
        page.fill("#search", "rounds")
        page.go_back()
        self.assert_shows("a3")
        expect(page.locator("#search")).to_have_value("")

    def test_filters_and_search_narrow_the_list_together(self):
        page = self.open("gallery")
        page.get_by_label("Opset version").select_option("torch")
        self.assert_lists("a3", "a6", "a7")
        page.get_by_label("New or accepted").select_option("new")
        self.assert_lists("a3", "a6")
        page.fill("#search", "CORNER far")
        self.assert_shows("a6")
        expect(page.locator("#filtered")).to_contain_text("1 of 7")
        page.fill("#search", "nowhere")
        expect(page.get_by_text("No finding matches.")).to_be_visible()
        for label, value, findings in (
            ("Target", "second", ["a7"]),
            ("Operator", "MaxPool", ["a2", "a4"]),
            ("Symptom", "wrong index", ["a2"]),
        ):
            page.get_by_role("button", name="Show all").click()
            self.assert_lists(*pages.GALLERY)
            page.get_by_label(label, exact=True).select_option(value)
            self.assert_lists(*findings)

    def test_a_matrix_cell_leads_to_its_findings(self):
        page = self.open("gallery")
        page.locator("#matrix tr", has_text="12 MaxPool").get_by_role("link").click()
        self.assert_lists("a4")
        expect(self.shown("h3")).to_be_in_viewport()
        expect(page.locator("#filtered")).to_contain_text("for onnx:12 MaxPool on libtorch")

    def test_verdicts_differ_by_more_than_colour(self):
        page = self.open("gallery")
        symbols = {
            page.locator(f"td.is-{verdict} .{verdict} i").first.inner_text()
            for verdict in ("passed", "failed", "accepted", "unsupported", "not_run")
        }
        self.assertEqual(len(symbols), 5)

    def test_pointing_at_an_output_cell_lights_its_window(self):
        page = self.open("gallery")
        for finding, opening, cell, taps, working in (
            ("a1", "4 5 pad over", 0, "pad 1 2 3", "(1 + 2 + 3) / 4 = 1.5"),
            ("a2", "2 3 5 6", 2, "4 5 7 8", "max(4, 5, 7, 8) = 8 at index 7"),
            ("a3", "8 9 11 12 14 15 17 18", 0, "1 2 4 5 7 8 10 11", "= 11"),
            ("a4", "5 over", 1, "3 4", "max(3, 4) = 4"),
            ("a5", "6 pad 12 pad", 0, "1 3 7 9", "(1 + 3 + 7 + 9) / 4 = 5"),
            ("a7", "1 2", 4, "7 8 9", "(7 + 8 + 9) / 3 = 8"),
        ):
            page.click(f".index a[href='#finding-{finding}']")
            self.assert_lights(opening, "output[")
            self.shown(".expected td").nth(cell).hover()
            self.assert_lights(taps, working)

    def test_a_wrong_index_is_marked_only_while_its_window_is_lit(self):
        self.open("gallery", "a2")
        self.shown(".actual td").first.hover()
        expect(self.shown(".pointed")).to_have_count(0)
        self.shown(".actual td mark").hover()
        expect(self.shown(".pointed sub")).to_have_text("7")
        expect(self.shown(".winner sub")).to_have_text("5")

    def test_the_keyboard_is_enough(self):
        page = self.open("gallery")
        keys = page.keyboard
        keys.press("/")
        keys.type("maxpool onnx:")
        keys.press("Enter")
        self.assert_shows("a4")
        for key, finding in (("j", "a2"), ("j", "a2"), ("k", "a4"), ("ArrowDown", "a2")):
            keys.press(key)
            self.assert_shows(finding)
        for key in ("Enter", "Tab", "Tab", "Tab"):
            keys.press(key)
        expect(self.shown(".expected td.lit").first).to_be_focused()
        keys.press("ArrowDown")
        self.assert_lights("5 6 8 9", "output[0, 0, 1, 1]")
        keys.press("ArrowLeft")
        self.assert_lights("4 5 7 8", "output[0, 0, 1, 0]")
        keys.press("Escape")
        self.assert_lists(*pages.GALLERY)

    def test_the_theme_follows_the_system_until_it_is_switched(self):
        def is_dark():
            return int(re.findall(r"\d+", self.style_of("body", "backgroundColor"))[0]) < 128

        for scheme in ("light", "dark"):
            page = self.open("gallery", color_scheme=scheme)
            self.assertEqual(is_dark(), scheme == "dark")
            page.click("#theme")
            self.assertEqual(is_dark(), scheme == "light")

    def test_nothing_is_wider_than_a_phone(self):
        for name in ("gallery", "hostile"):
            page = self.open(name, viewport=PHONE, has_touch=True)
            page.evaluate("document.querySelectorAll('details').forEach(one => one.open = true)")
            for link in page.locator(".index a").all():
                link.tap()
                expect(self.shown("h3")).to_be_in_viewport()
                width = page.evaluate("document.documentElement.scrollWidth")
                self.assertLessEqual(width, PHONE["width"])

    def test_a_phone_shows_each_targets_readings_without_scrolling(self):
        page = self.open("real", viewport=PHONE)
        page.locator("#readings details").evaluate("details => details.open = true")
        box = page.locator("#readings td").first.bounding_box()
        self.assertLessEqual(box["x"] + box["width"], PHONE["width"])

    def test_a_scan_shows_its_hazard_and_what_to_write(self):
        pages.scan(self.folder / "scan")
        page = self.open("scan", viewport=PHONE)
        expect(page.locator("h1")).to_have_text("Failed: 1 hazard")
        expect(page.locator(".hazard h3")).to_have_text(f"differs {pages.HOSTILE}")
        expect(page.locator(".advice").first).to_contain_text("pad with -inf")
        self.assertLessEqual(page.evaluate("document.documentElement.scrollWidth"), PHONE["width"])

    def test_findings_can_be_read_without_scripts(self):
        page = self.open("gallery", java_script_enabled=False)
        self.assert_shows("a5")
        expect(page.locator("#search")).to_be_hidden()
        page.click(".index a[href='#finding-a1']")
        self.assert_shows("a1")
        expect(self.shown(".tap")).to_have_text(["4", "5", "pad", "over"])

    def test_hostile_text_stays_text(self):
        page = self.open("hostile")
        expect(self.shown(".message")).to_have_text(pages.HOSTILE + r"\x1b[2J")
        expect(page.locator(".notes li")).to_have_text(pages.HOSTILE)
        page.locator("#matrix td a").click()
        page.fill("#search", pages.HOSTILE)
        self.assert_lists(*(finding["id"] for finding in self.real["findings"]))
        expect(page.locator("img, #x")).to_have_count(0)

    def test_the_policy_stops_other_scripts_and_requests(self):
        page = self.open("real")
        blocked = page.evaluate("""async () => {
            const violation = () => new Promise((resolve) => addEventListener(
                "securitypolicyviolation", (event) => resolve(event.effectiveDirective)));
            const script = document.createElement("script");
            script.textContent = "window.ran = true";
            document.body.append(script);
            const first = await violation();
            new Image().src = "results.json";
            return [first, await violation(), "ran" in window];
        }""")
        self.assertEqual(blocked, ["script-src-elem", "img-src", False])
        page.close()
        self.noise.clear()
