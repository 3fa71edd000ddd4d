"""The code behind notebooks/07_neural_networks.ipynb."""
