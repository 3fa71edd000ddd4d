"""The code behind notebooks/03_bias_variance.ipynb."""
