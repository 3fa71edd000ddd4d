"""The code behind the lessons: a folder `lesson_NN` for each notebook `NN_name.ipynb` that has any.

A folder holds `exercises.py`, `explorers.py` or both. They are apart because exercises must run
with NumPy alone, and explorers need matplotlib. `catalogue` finds them, so nothing lists them.
"""
