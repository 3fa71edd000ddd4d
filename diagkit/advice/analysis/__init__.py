"""Where a model's errors are, judged from what it said about rows that were held out.

result       `error_analysis`, `analyse` and what they give
losses       how badly each row was predicted, and how much of that is a surprise
conditions   what can be said of a row in a few words, such as "age over 60"
slices       the kinds of row that do clearly worse; `search` proposes them
suspects     the targets that look wrong; with `neighbours`, for a second opinion
scaling      a table's numbers on one scale
"""

from diagkit.advice.analysis.result import Analysis, analyse, error_analysis
from diagkit.advice.analysis.slices import Slice

__all__ = ["Analysis", "Slice", "analyse", "error_analysis"]
