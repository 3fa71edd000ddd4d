"""Time explorers in JupyterLab beside their peers: `python benchmarks/sliders.py [NAME ...]`.

A step runs from the key press until the browser presents the changed picture. No explorer's frame
is shown twice: its kept frames are thrown away before each sweep along the slider. Then it has
a moment to draw ahead, as it has while a reader looks at it, except in the last column.
"""

import argparse
import runpy
from pathlib import Path
from subprocess import DEVNULL
from tempfile import TemporaryDirectory
from time import perf_counter

import nbformat
import numpy as np
from jupyter_client.manager import run_kernel

from diagkit.lessons.catalogue import explorers
from diagkit.lessons.notebooks import lessons

DRIVER = runpy.run_path(str(Path(__file__).parent.parent / "tests/browser/conftest.py"))
# Milliseconds before the first step, and from each step to the next.
PAUSES = {"4 steps a second": (1500, 250), "back to back": (1500, 0), "with no head start": (0, 0)}
ROUNDS, STEPS = 3, 9

# The peers draw the picture of the explorer "bias_variance", and work out its curve only once.
SETUP = """
import bqplot, ipywidgets as w, matplotlib.pyplot as plt, numpy as np
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
import diagkit as dk

wave = dk.world("wave", noise=0.3)
train, cv = wave.draw(30, 1), wave.draw(200, 1000)
X, grid, degrees = np.asarray(train.X), np.linspace(-1, 1, 200), np.arange(1, 13)

def predict(degree, rows):
    model = make_pipeline(PolynomialFeatures(degree), StandardScaler(), LinearRegression())
    return model.fit(X, train.y).predict(np.reshape(rows, (-1, 1)))

errors = [[np.mean((predict(d, s.X) - s.y) ** 2) / 2 for d in degrees] for s in (train, cv)]

def forget(name):
    from diagkit.display.panel import _shown
    for [(_, panel)] in _shown.values():
        panel.rest()
        panel.explorer.frames.clear()
        if name and panel.explorer.title == dk.explore(name).title:
            panel.look_ahead(0.5)
"""
PEERS = {
    "interact, scikit-learn, pyplot": """
@w.interact(degree=w.IntSlider(1, 1, 12))
def usual(degree):
    _, (left, right) = plt.subplots(1, 2, figsize=(9.6, 3.6))
    left.plot(X, train.y, "o", label="train")
    left.plot(grid, wave.f(grid), "--", label="truth")
    left.plot(grid, predict(degree, grid), label="fit")
    left.set(xlabel="x", ylabel="y", ylim=(-2.5, 2.5))
    right.plot(degrees, np.transpose(errors), "o-", label=["J_train", "J_cv"])
    right.axvline(degree)
    right.set(xlabel="degree", ylabel="error", ylim=(0, 0.37))
    left.legend(loc="upper left"), right.legend(loc="upper left")
    plt.show()
""",
    "bqplot": """
def scales(low, high):
    return {"x": bqplot.LinearScale(), "y": bqplot.LinearScale(min=low, max=high)}

def figure(scale, *marks):
    axes = [bqplot.Axis(scale=scale["x"]), bqplot.Axis(scale=scale["y"], orientation="vertical")]
    return bqplot.Figure(marks=marks, axes=axes, layout={"width": "480px", "height": "360px"})

def move(change):
    fit.y, here.x = predict(change.new, grid), [change.new] * 2

a, b, slider = scales(-2.5, 2.5), scales(0, 0.37), w.IntSlider(1, 1, 12)
fit = bqplot.Lines(x=grid, y=predict(1, grid), scales=a)
here = bqplot.Lines(x=[1, 1], y=[0, 1], scales=b)
dots = bqplot.Scatter(x=X[:, 0], y=train.y, scales=a)
left = figure(a, dots, bqplot.Lines(x=grid, y=wave.f(grid), scales=a), fit)
right = figure(b, bqplot.Lines(x=degrees, y=errors, scales=b, marker="circle"), here)
slider.observe(move, "value")
w.VBox([slider, w.HBox([left, right])])
""",
    "the floor: a label alone": """
bare, label = w.IntSlider(1, 1, 12), w.HTML("1")
bare.observe(lambda change: label.set_trait("value", str(change.new)), "value")
w.VBox([bare, label.add_class("answer")])
""",
}
USUAL_START = """
import matplotlib.pyplot as plt, numpy as np, pandas as pd
from sklearn.linear_model import LinearRegression
plt.plot(np.arange(30), "o");
"""

WATCH = """cell => {
    window.step = new Promise(done => {
        let pressed;
        const painted = () => {
            watcher.disconnect();
            cell.removeEventListener("load", loaded, true);
            // The browser reports when this dot reached the screen, together with the change.
            const dot = Object.assign(document.createElement("p"), {textContent: "."});
            dot.style = "position: fixed; top: 0; left: 0; z-index: 99";
            dot.setAttribute("elementtiming", "");
            new PerformanceObserver((list, observer) => {
                observer.disconnect();
                dot.remove();
                done(list.getEntries()[0].renderTime - pressed);
            }).observe({type: "element"});
            document.body.append(dot);
        };
        const loaded = event => event.target.matches("img") && painted();
        const watcher = new MutationObserver(changes =>
            changes.some(each => each.target.closest?.("path.line, .answer")) && painted());
        addEventListener("keydown", event => {
            pressed = event.timeStamp;
            cell.addEventListener("load", loaded, true);
            watcher.observe(cell, {subtree: true, childList: true, attributeFilter: ["d"]});
        }, {capture: true, once: true});
        setTimeout(() => done(null), 30000);
    });
}"""
FORGET = """async name => {
    const kernel = jupyterapp.shell.currentWidget.sessionContext.session.kernel;
    const reply = await kernel.requestExecute({code: `forget("${name}")`}).done;
    if (reply.content.status != "ok") throw reply.content.evalue;
}"""


def sweep(page, cell, name, look, pause):
    """Milliseconds for each step along the cell's first slider, towards its far end."""
    cell.scroll_into_view_if_needed()
    handle = cell.get_by_role("slider").first
    low, now, high = (float(handle.get_attribute(f"aria-value{x}")) for x in ("min", "now", "max"))
    key = "ArrowRight" if high - now > now - low else "ArrowLeft"
    handle.focus()
    page.wait_for_timeout(300)
    page.evaluate(FORGET, name if look and name not in PEERS else "")
    page.wait_for_timeout(look)
    times = []
    for _ in range(min(STEPS, int(max(high - now, now - low)))):
        cell.evaluate(WATCH)
        page.keyboard.press(key)
        times.append(page.evaluate("step"))
        if times[-1] is None:
            raise TimeoutError("A step did not change the picture.")
        page.wait_for_timeout(max(pause - times[-1], 0))
    return times


def steps(names):
    cases = PEERS | {name: f"dk.explore({name!r})" for name in names}
    times = {(name, pace): [] for name in cases for pace in PAUSES}
    with (
        TemporaryDirectory() as home,
        DRIVER["running_lab"](Path(home)) as lab,
        DRIVER["chromium"]() as browser,
        DRIVER["offline_page"](browser, viewport={"width": 1500, "height": 900}) as page,
    ):
        lab.run(page, lab.write("sliders", SETUP, *cases.values()))
        for _ in range(ROUNDS):
            for i, name in enumerate(cases):
                cell = page.locator(".jp-CodeCell .jp-OutputArea:not(.widget-output *)").nth(i + 1)
                for pace, pauses in PAUSES.items():
                    times[name, pace] += sweep(page, cell, name, *pauses)
    print("Key press to paint, in ms: median, 95th percentile, and times as fast as interact")
    print(" " * 32 + "".join(f"{pace:>22}" for pace in PAUSES))
    for name in cases:
        row = f"{name:32}"
        for pace in PAUSES:
            median, worst = np.percentile(times[name, pace], [50, 95])
            usual = np.median(times[next(iter(PEERS)), pace])
            row += f"{median:10.0f}{worst:6.0f}{usual / median:5.1f}×"
        print(row)


def seconds_to_a_picture(sources):
    with run_kernel(stderr=DEVNULL) as kernel:
        began, shown = perf_counter(), []
        for source in sources:
            kernel.execute_interactive(source, output_hook=shown.append)
            if any("image/png" in each["content"].get("data", {}) for each in shown):
                return perf_counter() - began
    raise ValueError("No cell drew a picture.")


def first_pictures():
    cases = {"pandas, scikit-learn, pyplot": [USUAL_START]}
    for path in lessons():
        cells = nbformat.read(path, 4).cells
        cases[path.stem] = [cell.source for cell in cells if cell.cell_type == "code"]
    times = [[seconds_to_a_picture(each) for each in cases.values()] for _ in range(ROUNDS)]
    medians = np.median(times, axis=0)
    print("\nFresh kernel to first picture, in seconds: median, and times as fast as the first row")
    for name, median in zip(cases, medians, strict=True):
        print(f"{name:32}{median:10.2f}{medians[0] / median:6.2f}×")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="explorers to time; by default, all")
    steps(parser.parse_args().names or [name for name, each in explorers().items() if each.main])
    first_pictures()
