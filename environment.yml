# conda env create -f environment.yml && conda activate diagkit && diagkit lab
name: diagkit
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.15
  - ipywidgets>=7.7
  - jupyterlab>=4.2
  - matplotlib-base>=3.10
  - numpy>=2.0
  - pandas>=2.2.2
  - scikit-learn>=1.6
  - scipy>=1.13
  - pip
  - pip:
      - .
