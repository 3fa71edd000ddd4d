"""What holds for every explorer of the workbook."""

import re

import pytest

import diagkit as dk
from diagkit.lessons.catalogue import declared_explorers, explorers

pytestmark = pytest.mark.filterwarnings("error", "default::DeprecationWarning")
every_explorer = pytest.mark.parametrize("name", explorers())


def ends(control):
    return (
        control.values[:2]
        if isinstance(control, dk.Redraw)
        else control.values[:: max(len(control.values) - 1, 1)]
    )


@every_explorer
def test_each_control_reaches_both_ends_and_changes_the_frame(name):
    explorer = dk.explore(name)
    for key, control in explorer.controls.items():
        low, high = (explorer.frame(**{key: value}) for value in ends(control))
        assert low != high, key
        assert not re.search(r"\b(nan|inf)\b", low.caption + " " + high.caption), key


@every_explorer
def test_all_the_controls_can_be_at_one_end_together(name):
    explorer = dk.explore(name)
    for end in (0, 1):
        values = {key: ends(control)[end] for key, control in explorer.controls.items()}
        assert explorer.frame(**values).caption != explorer.title


@every_explorer
def test_each_preset_has_a_picture_of_its_own(name):
    explorer = dk.explore(name)
    pictures = {explorer.frame(**values).png for values in explorer.presets.values()}
    assert len(pictures) == len(explorer.presets) > 0


@every_explorer
def test_a_frame_does_not_depend_on_those_before_it(name):
    used = dk.explore(name)
    asked = [used.start, *used.presets.values()]
    frames = [used.frame(**values) for values in asked]
    new = dk.Explorer(used.draw, title=used.title, panels=used.canvas.count, **used.controls)
    assert [new.frame(**values) for values in reversed(asked)] == frames[::-1]


def test_no_two_explorers_share_a_name_or_a_title():
    assert len({each.title for each in explorers().values()}) == len(list(declared_explorers()))


def test_a_misspelt_name_gets_the_right_one():
    with pytest.raises(dk.InputError, match="Did you mean 'bias_variance'"):
        dk.explore("bias_varaince")
