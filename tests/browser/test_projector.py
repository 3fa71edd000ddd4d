from playwright.sync_api import expect

from diagkit.display.drawing import HIDDEN
from diagkit.lessons.catalogue import explorers


def visit(page, name):
    page.get_by_label("Explorer").select_option(label=explorers()[name].title)


def test_single_keys_work_the_explorer_wherever_the_focus_is(demo, page):
    explorer, caption = explorers()["bias_variance"], page.locator(".dk-caption")
    page.goto(demo)
    visit(page, "bias_variance")
    expect(caption).to_have_text(explorer.frame().caption)
    page.get_by_label("Explorer").focus()
    steps = {
        "1": {"degree": 1},
        "ArrowRight": {"degree": 2},
        "d": {"degree": 2, "seed": 1},
        "0": {},
    }
    for key, values in steps.items():
        page.keyboard.press(key)
        expect(caption).to_have_text(explorer.frame(**values).caption)


def test_while_the_class_guesses_neither_a_preset_nor_the_next_explorer_tells(demo, page):
    known, caption = explorers(), page.locator(".dk-caption")
    page.goto(demo)
    visit(page, "bias_variance")
    expect(caption).to_have_text(known["bias_variance"].frame().caption)
    page.keyboard.press("h")
    expect(caption).to_have_text(HIDDEN)
    visit(page, "remedies")
    cure = page.get_by_role("button", name="a cure", exact=True)
    expect(cure).to_have_css("font-size", "0px")
    expect(caption).to_have_text(HIDDEN)
    page.keyboard.press("h")
    expect(caption).to_have_text(known["remedies"].frame().caption)
    expect(cure).not_to_have_css("font-size", "0px")
    visit(page, "bias_variance")
    expect(caption).to_have_text(known["bias_variance"].frame().caption)
