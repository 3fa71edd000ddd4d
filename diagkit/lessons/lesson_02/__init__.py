"""The code behind notebooks/02_model_selection.ipynb."""
