"""The whole site, opened from disk with outside requests blocked."""

from urllib.parse import unquote, urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from bs4 import BeautifulSoup
from playwright.sync_api import expect

import diagkit as dk
from diagkit.cli import main
from diagkit.lessons.notebooks import lessons

PAGES = ["index", *(path.stem for path in lessons())]
PHONE = {"width": 360, "height": 740}


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    assert main(["export", "site", str(folder)]) == 0
    return folder


def visit(page, site, name):
    page.goto((site / f"{name}.html").as_uri())


def test_every_link_within_the_site_leads_somewhere(site):
    pages = {x.name: BeautifulSoup(x.read_bytes(), "html.parser") for x in site.glob("*.html")}
    assert len(pages) == len(PAGES)
    for name, html in pages.items():
        for tag in html.select("[href], [src]"):
            url = urlsplit(tag.get("href") or tag["src"])
            if not url.scheme:
                assert (site / (url.path or name)).is_file(), (name, url)
                assert not url.fragment or pages[url.path or name].find(id=unquote(url.fragment))


@pytest.mark.parametrize("name", PAGES)
@pytest.mark.parametrize("look", ["light desktop", "dark phone"])
def test_a_page_fits_stays_offline_and_has_no_serious_fault_of_access(page, site, name, look):
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    if look == "dark phone":
        page.set_viewport_size(PHONE)
        page.emulate_media(color_scheme="dark")
    visit(page, site, name)
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert page.evaluate("[...document.images].every(each => each.naturalWidth)")
    assert page.locator(".picture img[alt=''], .panels img:first-child[alt='']").count() == 0
    found = Axe().run(page).response["violations"]
    serious = [each for each in found if each["impact"] in ("serious", "critical")]
    assert [(each["id"], each["nodes"][0]["html"]) for each in serious] == []
    assert page.outside == errors == []


def test_each_explorer_of_a_lesson_is_live_on_its_page(page, site):
    for path in lessons():
        visit(page, site, path.stem)
        figures = page.locator(".explorer").all()
        assert len(figures) == path.read_text("utf-8").count('    "dk.explore(')
        for figure in figures:
            picture, seen = figure.locator("img").first, set()
            for key in ("Home", "End"):
                figure.locator("input, select").first.press(key)
                picture.evaluate("image => image.decode()")
                seen.add((site / picture.get_attribute("src")).read_bytes())
            assert len(seen) == 2


def test_sliders_and_presets_show_what_the_notebook_would(page, site):
    visit(page, site, "03_bias_variance")
    explorer, caption = dk.explore("bias_variance"), page.locator(".explorer figcaption p")
    degree = page.get_by_role("slider", name="degree")
    degree.press("ArrowRight")
    expect(caption).to_have_text(explorer.frame(degree=9).caption)
    page.get_by_role("button", name="rescued by data").press("Space")
    expect(degree).to_have_attribute("aria-valuetext", "10")
    degree.press("Home")
    expect(caption).to_have_text(explorer.frame(degree=1, m=200).caption)
    page.get_by_role("button", name="Reset").click()
    expect(caption).to_have_text(explorer.frame().caption)


def test_another_draw_goes_round_three_draws(page, site):
    visit(page, site, "08_when_rules_break")
    for seed in (1, 2, 0):
        page.get_by_role("button", name="Another draw").click()
        expect(page.get_by_text(dk.explore("rare_class").frame(seed=seed).caption)).to_be_visible()


def test_a_quiz_a_hint_and_a_solution_open_from_the_keyboard(page, site):
    visit(page, site, "03_bias_variance")
    for label, answer in [
        ("A lower degree", "wide gap mean variance"),
        ("Hint 1", "Ask two questions of each model"),
        ("Solution", "B and D have the same two errors"),
    ]:
        expect(page.get_by_text(answer)).to_be_hidden()
        page.locator("summary", has_text=label).first.press("Enter")
        expect(page.get_by_text(answer)).to_be_visible()


def test_on_a_phone_a_menu_leads_to_sections_and_lessons(page, site):
    page.set_viewport_size(PHONE)
    visit(page, site, "03_bias_variance")
    menu = page.get_by_role("navigation", name="Lessons", exact=True)
    for link, heading in [("Quiz", "Quiz"), ("4 Regularization", "Regularization")]:
        expect(menu).to_be_hidden()
        page.get_by_role("button", name="Lessons").click()
        menu.get_by_role("link", name=link).click()
        expect(page.get_by_role("heading", name=heading, exact=True)).to_be_in_viewport()
