# Python dependencies are declared in pyproject.toml and locked in constraints.txt.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - quarto=1.9.38
  - actionlint=1.7.12
  - pip
  - pip:
      - --constraint constraints.txt
      - --editable .[dev]
