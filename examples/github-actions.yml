# Copy to .github/workflows/bayesproof.yml. Set the repository variable BAYESPROOF_SOURCE to what
# pip installs bayesproof from, such as git+URL@TAG.
name: bayesproof

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  formulas:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install bayesproof
        run: pip install "${SOURCE:?set the variable BAYESPROOF_SOURCE}"
        env:
          SOURCE: ${{ vars.BAYESPROOF_SOURCE }}
      - name: Annotate wrong formulas
        run: bayesproof check --format github
      - name: Write the report
        if: failure()
        run: bayesproof check --format html --output report.html || test -s report.html
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: bayesproof-report
          path: report.html
