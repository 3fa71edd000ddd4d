"""The course with no package but NumPy, as in a web page."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import diagkit as dk
from diagkit import course

ONLY_NUMPY = """
import sys

class OnlyNumpy:
    def find_spec(self, name, path=None, target=None):
        if name.partition(".")[0] not in {"numpy", "diagkit", *sys.stdlib_module_names}:
            raise ModuleNotFoundError(name)

sys.meta_path.insert(0, OnlyNumpy())
"""
WORK = """
import diagkit as dk

wave, ring = dk.world("wave").draw(60), dk.world("ring").draw(90)
named = dk.Dataset(ring.X.tolist(), ["in" if y else "out" for y in ring.y], groups=[*range(30)] * 3)
for model, data in [(dk.Linear(3, 1), wave), (dk.Logistic(2), named), (dk.Network((4,)), ring)]:
    train, cv, test = dk.split(data)
    print(model, round(dk.error(model.fit(train.X, train.y), cv), 6))
print(dk.error(model, test, "misclassification"))
"""
CHECKS = """
from diagkit.lessons.catalogue import exercises

print({each.check(each.answer).status for lesson in exercises().values() for each in lesson})
"""


def printed(code):
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.stderr == ""
    return done.stdout


def test_the_models_give_the_same_errors_with_numpy_alone():
    assert printed(ONLY_NUMPY + WORK) == printed(WORK) != ""


def test_every_solution_passes_with_numpy_alone():
    assert printed(ONLY_NUMPY + CHECKS) == "{'right'}\n"


def test_type_checkers_are_told_of_every_public_name():
    stub = ast.parse(Path(dk.__file__).with_suffix(".pyi").read_text("utf-8"))
    assert sorted(line.names[0].name for line in stub.body) == dk.__all__
    assert all(hasattr(dk, name) for name in dk.__all__)


def test_the_plain_curves_are_those_that_users_get():
    data, model = dk.sample("wave"), course.Linear(3)
    folds = course.k_folds(data)
    _, by_degree = course.validation_curve(model, data, "degree", [1, 5], folds)
    _, by_size = course.learning_curve(model, data, [10, 50], folds)
    assert dk.validation_curve(dk.Linear(), data, "degree", [1, 5]).cv == pytest.approx(by_degree)
    assert dk.learning_curve(dk.Linear(3), data, [10, 50]).cv == pytest.approx(by_size)
    plain = course.bias_variance(model, dk.world("wave"), 20)
    assert dk.bias_variance(dk.Linear(3), dk.world("wave"), 20).fits == pytest.approx(plain.fits)


@pytest.mark.parametrize(
    ("j_train", "j_cv", "expected"),
    [(9, 10, "bias"), (1, 10, "variance"), (5, 10, "both"), (1, 2, "fine"), (1.9, 2.1, "unclear")],
)
def test_the_rule_is_the_lessons(j_train, j_cv, expected):
    assert course.verdict(j_train, j_cv, goal=2) == expected


@pytest.mark.parametrize(
    ("work", "cause"),
    [
        (lambda: course.Linear().fit([1, 2, float("nan")], [1, 2, 3]), "X has a missing"),
        (lambda: course.Linear().fit([1, 2, 3], [1, 2, float("nan")]), "y has a missing"),
        (lambda: course.Logistic().fit([1, 2, 3], [0.5, 1.5, 2.5]), "not classes"),
        (
            lambda: course.error(course.Logistic().fit([1, 2], ["0", "1"]), dk.Dataset([1], [1])),
            "model's classes",
        ),
        (lambda: dk.evaluate(course.Linear(), dk.sample("wave")), "Use dk.Linear"),
    ],
)
def test_what_the_plain_code_cannot_do_is_refused(work, cause):
    with pytest.raises(dk.InputError, match=cause):
        work()
