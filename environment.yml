name: softmax-tutorial
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - ipywidgets>=8.1
  - jupyterlab>=4.2
  - matplotlib-base>=3.9
  - numpy>=2.0
  - pandas>=2.2.2
  - pillow>=10.1
  - pooch>=1.8
  - scipy>=1.13
  - tqdm>=4.66
  # For the tests
  - hypothesis>=6.100
  - mpmath>=1.3
  - nbval>=0.11
  - pyarrow>=16.1
  - pytest>=8.2
  - pytest-xdist>=3.6
  - scikit-learn>=1.5
  - pip
  - pip:
      - --editable .
