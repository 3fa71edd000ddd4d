from playwright.sync_api import expect

from diagkit.display.drawing import HIDDEN
from diagkit.lessons.catalogue import explorers

OUT_OF_SIGHT = """() => [...document.querySelectorAll(".dk-stage *")].filter(each => {
    const box = each.getBoundingClientRect();
    return box.right > innerWidth + 1 || box.bottom > innerHeight + 1;
}).map(each => each.className)"""


def test_every_explorer_fits_the_screen_and_is_reached_by_keyboard_with_no_network(demo, page):
    page.goto(demo)
    for name, explorer in explorers().items():
        picture = page.get_by_alt_text(explorer.frame().caption)
        assert picture.bounding_box()["height"] >= 360, name
        assert page.evaluate(OUT_OF_SIGHT) == [], name
        page.keyboard.press("PageDown")
    assert page.outside == []
    assert "import" not in page.locator("body").inner_text()


def test_presets_hiding_and_reset_work_from_the_keyboard(demo, page):
    explorer = explorers()["bias_variance"]
    page.goto(demo)
    page.get_by_label("Explorer").select_option(index=list(explorers()).index("bias_variance"))
    caption = page.locator(".dk-caption")
    expect(caption).to_have_text(explorer.frame().caption)
    page.get_by_label("Hide cv").press("Space")
    expect(caption).to_have_text(HIDDEN)
    page.get_by_role("button", name="underfit").press("Enter")
    expect(page.get_by_role("slider", name="degree")).to_have_attribute("aria-valuetext", "1")
    expect(caption).to_have_text(HIDDEN)
    page.get_by_label("Hide cv").press("Space")
    expect(caption).to_have_text(explorer.frame(degree=1).caption)
    page.get_by_role("button", name="Another draw").press("Enter")
    expect(caption).to_have_text(explorer.frame(degree=1, seed=1).caption)
    page.get_by_role("button", name="Reset").press("Enter")
    expect(caption).to_have_text(explorer.frame().caption)
