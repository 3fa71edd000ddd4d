"""A first exercise, to show how they work."""

from diagkit.workbook.exercises import read

buyer = read(
    "buyer",
    "D",
    words={team: [f"team {team}"] for team in "CD"},
    hints=[
        "Which of the two looks like team B, for whom more cars paid off?",
        "More cars help a model that does much better on its own cars than on new ones. Compare "
        "the two numbers in each row.",
    ],
    why="D has learned its few cars by heart, and more cars make that impossible. C misses even "
    "the cars it has seen, so it needs a better model. That was your first diagnosis.",
    mistakes=[
        ("C", "C cannot even fit the cars that it has. Would more of the same change that?"),
    ],
)
