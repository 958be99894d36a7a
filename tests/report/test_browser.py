import shutil

import pytest
from playwright.sync_api import sync_playwright

import sigaudit as sa

from cohorts import simulated

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
A4_LESS_MARGINS = 673  # pixels
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on the PATH")

SMALLEST_TEXT = """Math.min(...[...document.querySelectorAll('p, td, th, li, svg text')]
    .filter(e => e.checkVisibility() && e.textContent.trim())
    .map(e => parseFloat(getComputedStyle(e).fontSize)
        * (e.ownerSVGElement?.getScreenCTM().a ?? 1)))"""
RIGHT_EDGE = """Math.max(...[...document.querySelectorAll('p, table, figure')]
    .map(e => e.getBoundingClientRect().right))"""


@pytest.fixture(scope="module")
def results():
    cohort = simulated(("age", "stage"), effect=1, split=True)
    audit = sa.audit(cohort, sa.recipes.TopGenes(k=5), effort="quick")
    new = simulated(("age", "stage"), effect=1, seed=1)
    return {
        "audit": audit,
        "validate": sa.validate(audit.signature, new),
        "screen": sa.screen_report(cohort, permutations=20),
    }


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM, args=OFFLINE)


@pytest.mark.parametrize("kind", ["audit", "validate", "screen"])
def test_a_report_is_offline_and_quiet_and_fits_a_phone_and_paper(browser, results, kind, tmp_path):
    address = (results[kind].save(tmp_path) / "report.html").as_uri()
    page, requests, complaints = browser.new_page(viewport={"width": 390, "height": 800}), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", complaints.append)
    page.on("pageerror", complaints.append)
    page.goto(address)
    assert [url for url in requests if not url.startswith("data:")] == [address]
    assert complaints == []
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert page.evaluate(SMALLEST_TEXT) >= 8

    page.emulate_media(media="print")
    page.set_viewport_size({"width": A4_LESS_MARGINS, "height": 1000})
    assert page.evaluate(RIGHT_EDGE) <= A4_LESS_MARGINS + 1


def test_a_notebook_shows_the_report(browser, results):
    page = browser.new_page()
    page.set_content(results["audit"]._repr_html_())
    assert "signature worth" in page.frame_locator("iframe").locator("h1").inner_text()
