import asyncio
import gc
import itertools
from base64 import b64decode
from io import BytesIO

import ipywidgets
import matplotlib
import numpy as np
import pytest
from matplotlib.artist import Artist
from PIL import Image

import diagkit as dk
from diagkit.display import drawing as module
from diagkit.display.bundle import WIDGET
from diagkit.display.panel import Panel


def make(calls=None, **more):
    def draw(ax, n, kind, flip, seed):
        (calls if calls is not None else []).append(n)
        if n == 13:
            raise ValueError("<unlucky>")
        ax.set(xlim=(0, 1), ylim=(0, 50))
        ax.plot([0, 1], [n, seed], color="red", gid="cv", label="cv")
        return f"{n} {kind} {flip} {seed}"

    controls = {
        "kind": dk.Choice("kind", {"one": [1], "two": [2, 2]}),
        "n": dk.Slider("n", range(40), 2),
        "flip": dk.Toggle("flip"),
        "seed": dk.Redraw(),
    }
    return dk.Explorer(draw, **{"title": "T", "presets": {"far": {"n": 30}}} | controls | more)


def reds(png):
    return (np.asarray(Image.open(BytesIO(png)).convert("RGB")) @ [1, -1, -1] > 200).sum()


def alive(kind):
    gc.collect()
    return sum(issubclass(type(each), kind) for each in gc.get_objects())


def test_controls_presets_and_reset_reach_the_drawing():
    panel = Panel(make())
    panel.inputs["n"].index = 5
    panel.inputs["kind"].label = "two"
    panel.inputs["flip"].value = True
    panel.inputs["seed"].click()
    assert panel.caption.value == "5 [2, 2] True 1"
    panel.buttons["far"].click()
    assert panel.caption.value == "30 [1] False 0"
    assert (panel.inputs["n"].label, panel.inputs["flip"].value) == ("30", False)
    panel.buttons["Reset"].click()
    assert panel.caption.value == "2 [1] False 0"


def test_a_preset_draws_once_however_many_controls_it_moves():
    calls = []
    Panel(make(calls, presets={"all": {"n": 9, "flip": True, "kind": [2, 2]}})).buttons[
        "all"
    ].click()
    assert calls == [2, 9]


def test_hiding_cv_hides_its_marks_its_legend_and_the_caption():
    explorer = make()
    hidden = explorer.frame(hide_cv=True)
    assert reds(hidden.png) == 0 < reds(explorer.frame().png)
    assert hidden.caption == module.HIDDEN


def test_an_error_shows_as_text_and_the_explorer_carries_on():
    panel = Panel(make())
    panel.inputs["n"].index = 13
    assert panel.caption.value.endswith("ValueError: &lt;unlucky&gt;")
    panel.inputs["n"].index = 14
    assert bytes(panel.image.value) == make().frame(n=14).png


def test_a_title_stays_text():
    assert "<script>" not in Panel(make(title="<script>")).box.children[0].children[0].value


def test_the_display_holds_controls_a_sharp_still_and_the_caption():
    data, about = make().at(n=7)._repr_mimebundle_()
    assert data["text/plain"] == "7 [1] False 0" and data[WIDGET]["model_id"]
    assert (
        Image.open(BytesIO(b64decode(data["image/png"]))).width == 2 * about["image/png"]["width"]
    )


def test_the_main_control_is_the_first_slider():
    assert make().main == "n"


def test_the_nearest_frames_are_drawn_ahead_past_one_that_fails(monkeypatch):
    monkeypatch.setattr("diagkit.display.panel.SLOW", float("inf"))
    calls = []

    async def idle():
        Panel(make(calls)).inputs["n"].index = 12
        while len(calls) < 6:
            await asyncio.sleep(0)

    asyncio.run(asyncio.wait_for(idle(), 60))
    assert calls[:6] == [2, 12, 11, 13, 10, 14]


def test_a_slow_explorer_is_not_drawn_ahead(monkeypatch):
    monkeypatch.setattr("diagkit.display.panel.SLOW", 0)
    calls = []

    async def idle():
        Panel(make(calls)).look_ahead(0)
        await asyncio.sleep(0.05)

    asyncio.run(idle())
    assert calls == [2]


def test_many_moves_and_displays_leave_nothing_behind(monkeypatch):
    monkeypatch.setattr(module, "KEPT_BYTES", 50_000)
    settings, explorer = dict(matplotlib.rcParams), make()
    explorer._repr_mimebundle_()
    before = alive(ipywidgets.Widget), alive(Artist)
    for seed in range(60):
        explorer.frame(seed=seed)
        explorer._repr_mimebundle_()
    assert alive(ipywidgets.Widget) <= before[0] and alive(Artist) <= before[1]
    assert sum(len(frame.png) for frame in explorer.frames.values()) <= 50_000
    assert dict(matplotlib.rcParams) == settings


def test_a_float_is_found_despite_rounding_and_named_briefly():
    slider = dk.Slider("noise", np.arange(5) * 0.1, start=0.3)
    assert slider.position(slider.start) == 3
    assert slider.names == ["0", "0.1", "0.2", "0.3", "0.4"]
    assert dk.Slider("m", [12345.0, 1e-5, 20000]).names == ["12,345", "1e-05", "20,000"]


@pytest.mark.parametrize(
    ("attempt", "says"),
    [
        (lambda: dk.Slider("n", []), "from 1 to"),
        (lambda: dk.Slider("n", itertools.count()), "from 1 to"),
        (lambda: dk.Slider("n", 5), "list of values"),
        (lambda: dk.Slider("n", [1, 2], 3), "no value 3. Choose from 1, 2"),
        (lambda: make(n=(1, 10)), "n must be a Slider"),
        (lambda: make(panels=2), r"function of \(ax, ax, kind"),
        (lambda: make(panels=9), "room for 3"),
        (lambda: make(presets={"a": {"m": 1}}), "no control named 'm'"),
        (lambda: make().frame(n=99), "no value 99"),
    ],
)
def test_a_faulty_declaration_names_its_cause(attempt, says):
    with pytest.raises(dk.InputError, match=says):
        attempt()
