"""Count the verdicts on generated problems whose fault is known."""

import runpy
from collections import Counter
from pathlib import Path

import diagkit as dk

TESTS = Path(__file__).parent.parent / "tests/advice/test_examination.py"
SEEDS = range(1000, 1040)

if __name__ == "__main__":
    for model, world, m, right in runpy.run_path(str(TESTS))["KNOWN"]:
        said = Counter(dk.diagnose(model, world.draw(m, seed)).verdict for seed in SEEDS)
        print(f"{model}, {m} rows, truly {min(right)}: {dict(said.most_common())}", flush=True)
