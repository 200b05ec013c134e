"""Every page of the built site, as a reader's browser shows it."""

import re
from copy import copy
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from bs4 import BeautifulSoup
from playwright.sync_api import expect
from sphinx_external_toc.parsing import parse_toc_yaml

import gpteach
from gpteach import figures

PAGES = [f"{name}.html" for name in parse_toc_yaml(Path(__file__).parents[2] / "_toc.yml")]
PHONE = {"width": 375, "height": 700}
MARKUP = re.compile(r".{0,30}(?:\$|\*\*|`|\\[a-zA-Z]{2,}|\]\(|\|\s*---|</?[a-z]+>).{0,30}")

every_page = pytest.mark.parametrize("name", PAGES)


@cache
def parse(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def open_page(page, url):
    """Load a page, wait for its mathematics, and unfold everything."""
    page.goto(url)
    page.evaluate(
        """async () => {
            await window.MathJax?.startup.promise;
            for (const fold of document.querySelectorAll("article details")) fold.open = true;
        }"""
    )


def settle(page):
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")


@every_page
def test_page_is_under_3_mb(site_folder, name):
    assert (site_folder / name).stat().st_size < 3_000_000


@every_page
def test_links_and_their_anchors_exist(site_folder, name):
    source = site_folder / name
    broken = []
    for tag in parse(source).select("a[href], link[href], script[src], img[src]"):
        url = urlsplit(tag.get("href") or tag["src"])
        if url.scheme:
            continue
        target = (source.parent / unquote(url.path)).resolve() if url.path else source
        if not target.is_file() or (url.fragment and unquote(url.fragment) not in ids(target)):
            broken.append(url.geturl())
    assert not broken


@cache
def ids(path):
    return {tag["id"] for tag in parse(path).select("[id]")}


@every_page
def test_prose_shows_no_raw_markup(site_folder, name):
    article = copy(parse(site_folder / name).article)
    for tag in article.select("script, style, pre, code, svg, .math, .sig"):
        tag.extract()
    assert not MARKUP.findall(article.get_text())


@every_page
def test_page_renders_fits_and_is_accessible(page, site_url, name):
    """One test, because loading the page is what takes the time."""
    page.emulate_media(color_scheme="light", reduced_motion="reduce")
    open_page(page, f"{site_url}/{name}")
    assert page.locator(".math:not(:has(mjx-container))").all_text_contents() == []
    assert page.locator("mjx-container:has([data-mjx-error])").all_text_contents() == []
    assert accessibility_faults(page) == []

    page.set_viewport_size(PHONE)
    page.emulate_media(color_scheme="dark")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    settle(page)
    too_wide = page.evaluate(
        """[...document.querySelectorAll("html, .bd-article-container, article")]
            .filter(box => box.scrollWidth > box.clientWidth + 1)
            .map(box => `${box.tagName} is ${box.scrollWidth} px wide`)"""
    )
    assert too_wide == []
    assert accessibility_faults(page, ["color-contrast", "scrollable-region-focusable"]) == []


def accessibility_faults(page, rules=None):
    options = {"resultTypes": ["violations"]} | ({"runOnly": rules} if rules else {})
    context = {"include": ["article"], "exclude": ["mjx-container"]}
    return [
        f"{violation['id']}: {node['html'][:150]}"
        for violation in Axe().run(page, context, options).response["violations"]
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]


def test_the_front_door_leads_to_the_welcome_page(page, site_url):
    page.goto(site_url)
    page.wait_for_url(f"**/{PAGES[0]}")
    expect(page.locator("#running-the-book-live")).to_be_visible()


@pytest.mark.parametrize("served", [True, False], ids=["http", "file"])
def test_the_one_search_box_finds_a_chapter(page, site_url, site_folder, served):
    page.goto(f"{site_url if served else site_folder.as_uri()}/{PAGES[0]}")
    search = page.locator(".search-button__button:visible")
    expect(search).to_have_count(1)
    search.click()
    page.locator("input[type=search]:visible").fill("posterior")
    page.keyboard.press("Enter")
    page.wait_for_url("**/search.html?*")
    expect(page.locator("#search-results a[href*='06-gp-regression']").first).to_be_visible()


def test_mathematics_renders_without_a_server(page, site_folder):
    open_page(page, (site_folder / "book/06-gp-regression.html").as_uri())
    expect(page.locator("div.math mjx-container > svg").first).to_be_visible()


def test_no_line_starts_with_the_punctuation_after_a_formula(page, site_url):
    open_page(page, f"{site_url}/book/06-gp-regression.html")
    stranded = """() => [...document.querySelectorAll("article span.math")].filter(formula => {
        const after = formula.nextSibling;
        if (!/^[,.]/.test(after?.data ?? "")) return false;
        const mark = new Range();
        mark.setStart(after, 0);
        mark.setEnd(after, 1);
        return mark.getBoundingClientRect().left < formula.getBoundingClientRect().right - 2;
    }).length"""
    for width in range(320, 440, 8):
        page.set_viewport_size(PHONE | {"width": width})
        assert page.evaluate(stranded) == 0


def test_the_phone_menu_leads_to_a_chapter(page, site_url):
    page.set_viewport_size(PHONE)
    page.goto(f"{site_url}/{PAGES[0]}")
    link = page.locator("nav.bd-links a[href='01-conditioning.html']")
    expect(link).not_to_be_in_viewport()
    page.locator("button.primary-toggle:visible").click()
    link.click()
    page.wait_for_url("**/01-conditioning.html")


def test_folded_code_opens(page, site_url):
    page.goto(f"{site_url}/book/06-gp-regression.html")
    fold = page.locator("details.hide").first
    expect(fold.locator("pre")).to_be_hidden()
    fold.get_by_text("Show the code").click()
    expect(fold.locator("pre")).to_be_visible()


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_a_figure_has_no_box_around_it(page, site_url, theme):
    page.emulate_media(color_scheme=theme)
    page.goto(f"{site_url}/book/06-gp-regression.html")
    holder = page.locator(".output:has(> .gp-figure)").first
    expect(holder).to_have_css("background-color", "rgba(0, 0, 0, 0)")
    expect(holder).to_have_css("padding", "0px")


def test_the_reference_covers_the_public_names(site_folder):
    documented = {name.rpartition(".")[2] for name in ids(site_folder / "book/e-api.html")}
    assert {*gpteach.__all__, *figures.__all__, "predict_f", "partial_fit", "check"} <= documented
