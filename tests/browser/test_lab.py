import nbformat
import pytest
from playwright.sync_api import expect

from diagkit import explore

SLOW = """
import time
import diagkit as dk

def draw(ax, n, square):
    time.sleep(0.8 * (n > 0))
    ax.plot([0, 1], [0, n])
    return f"<b>n</b> is {n}"

dk.Explorer(draw, title="Slow", n=dk.Slider("steps", range(30)), square=dk.Toggle("square"))
"""


@pytest.fixture(autouse=True)
def no_kernel_is_left_running(lab, page):
    yield
    lab.stop_kernels(page)


def test_a_lesson_runs_its_slider_moves_and_its_still_is_saved(lab, page):
    path = lab.run(page, "03")
    page.locator(".dk-explorer").first.scroll_into_view_if_needed()
    explorer, panel = explore("bias_variance"), page.locator(".dk-explorer").first
    start = explorer.start["degree"]
    before = panel.get_by_alt_text(explorer.frame().caption).screenshot()
    panel.get_by_role("slider", name="degree").press("ArrowLeft")
    assert panel.get_by_alt_text(explorer.frame(degree=start - 1).caption).screenshot() != before
    expect(panel.locator("img")).to_have_count(1)

    lab.command(page, "docmanager:save")
    assert "widget-view" not in path.read_text()
    lab.stop_kernels(page)
    lab.open(page, "03")
    cells = nbformat.read(path, 4).cells
    at = next(i for i, cell in enumerate(cells) if "dk.explore(" in cell.source)
    expect(page.locator(".jp-Cell").nth(at).locator(".jp-RenderedImage img")).to_have_count(1)
    expect(page.get_by_text("model not found")).to_have_count(0)
    expect(page.locator(".jp-Cell").nth(at)).to_contain_text("Run All Above Selected Cell")
    page.evaluate(f"jupyterapp.shell.currentWidget.content.activeCellIndex = {at}")
    lab.command(page, "notebook:run-all-above")
    lab.command(page, "notebook:run-cell")
    expect(page.locator(".jp-Cell").nth(at).get_by_role("slider", name="degree")).to_have_count(1)
    expect(page.locator(".jp-Cell").nth(at)).not_to_contain_text("saved picture")
    assert page.outside == []


def test_a_slow_explorer_says_it_is_busy_and_the_last_position_wins(lab, page):
    lab.run(page, lab.write("slow", SLOW))
    slider = page.get_by_role("slider", name="steps")
    for _ in range(20):
        slider.press("ArrowRight")
    expect(page.locator(".dk-picture")).to_have_css("opacity", "0.4")
    expect(page.locator(".dk-caption")).to_have_text("<b>n</b> is 20")
    expect(page.locator(".dk-picture")).to_have_css("opacity", "1")
    expect(slider).to_have_attribute("aria-valuetext", "20")
    page.get_by_role("button", name="Reset").press("Enter")
    expect(page.locator(".dk-caption")).to_have_text("<b>n</b> is 0")
    expect(slider).to_have_attribute("aria-valuetext", "0")


def test_running_a_cell_again_frees_its_widgets_and_spares_other_cells(lab, page):
    count = "import gc, ipywidgets\ngc.collect()\n"
    count += "print('alive', sum(isinstance(x, ipywidgets.Widget) for x in gc.get_objects()))"
    lab.run(page, lab.write("again", SLOW, SLOW, count))
    alive = page.locator(".jp-OutputArea-output", has_text="alive")
    first = alive.inner_text()
    page.evaluate("jupyterapp.shell.currentWidget.content.activeCellIndex = 1")
    for _ in range(3):
        lab.command(page, "notebook:run-cell")
    lab.command(page, "notebook:run-all-below")
    expect(alive).to_have_text(first)
    expect(page.locator(".dk-picture")).to_have_count(2)
    page.get_by_role("slider", name="steps").first.press("ArrowRight")
    expect(page.locator(".dk-caption").first).to_have_text("<b>n</b> is 1")


def test_the_keyboard_reaches_the_controls_in_notebook_7(lab, page):
    lab.run(page, lab.write("seven", SLOW), notebook_7=True)
    page.get_by_role("slider", name="steps").press("ArrowRight")
    expect(page.locator(".dk-caption")).to_have_text("<b>n</b> is 1")
    page.get_by_role("button", name="Reset").press("Enter")
    expect(page.locator(".dk-caption")).to_have_text("<b>n</b> is 0")
    page.get_by_role("slider", name="steps").press("Shift+Enter")
    expect(page.locator(".jp-CodeCell")).to_have_count(2)
