"""The code behind notebooks/01_evaluation.ipynb."""
