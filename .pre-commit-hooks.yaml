- id: bayesproof
  name: bayesproof
  description: Check the formulas in notes, books and notebooks.
  language: python
  entry: bayesproof check --force-exclude --allow-empty
  files: '(?i)\.(tex|md|markdown|rmd|qmd|ipynb|txt)$'
  # One process for all files: it uses every core itself, and reports a chapter once.
  require_serial: true
