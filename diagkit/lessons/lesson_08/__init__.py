"""The code behind notebooks/08_when_rules_break.ipynb."""
