"""The code behind notebooks/00_start.ipynb."""
