import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import Ridge
from sklearn.model_selection import ShuffleSplit
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline

import diagkit as dk

NEAREST = KNeighborsRegressor(1)
QUESTIONS = {
    "evaluate": lambda data: dk.evaluate(NEAREST, data),
    "validation_curve": lambda data: dk.validation_curve(NEAREST, data, "n_neighbors", [1, 3]),
    "learning_curve": lambda data: dk.learning_curve(NEAREST, data, [20, 200]),
    "select": lambda data: dk.select([NEAREST], dk.split(data)),
}


@pytest.mark.parametrize("question", QUESTIONS)
def test_every_question_warns_of_near_equal_rows_unless_groups_keep_them_together(question):
    rng, person = np.random.default_rng(0), np.arange(40).repeat(10)
    X = rng.normal(size=(40, 5))[person] + rng.normal(0, 0.01, (400, 5))
    y, ask = rng.normal(size=40)[person], QUESTIONS[question]
    assert "near-duplicate" in str(pickle.loads(pickle.dumps(ask(dk.Dataset(X, y)))))
    assert ask(dk.Dataset(X, y, groups=person)).notes == ()


@pytest.mark.parametrize(
    "cv", [None, ShuffleSplit(2, test_size=1), ShuffleSplit(2, train_size=30, test_size=99)]
)
def test_a_table_so_large_that_it_is_only_sampled_is_searched_on_any_folds(cv):
    assert dk.evaluate(dk.Linear(), dk.sample("wave", m=300_000), cv=cv).notes == ()


def test_a_column_of_free_text_is_searched_without_complaint():
    rng = np.random.default_rng(0)
    words = rng.choice(["good", "bad", "new", "old", "red"], (200, 12))
    data = dk.Dataset(pd.DataFrame({"review": map(" ".join, words)}), (words == "good").sum(1))
    model = make_pipeline(make_column_transformer((CountVectorizer(), "review")), Ridge())
    assert dk.evaluate(model, data).notes == ()
