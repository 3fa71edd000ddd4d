"""The code behind notebooks/05_learning_curves.ipynb."""
