"""The code behind notebooks/04_regularization.ipynb."""
