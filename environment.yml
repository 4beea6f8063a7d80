# From the top of the checkout: conda env create --file environment.yml
name: liplearn
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.15
  - c-compiler
  - pip
  - pip:
      - --requirement requirements.txt
      - --editable .
