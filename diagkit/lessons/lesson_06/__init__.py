"""The code behind notebooks/06_remedies.ipynb."""
