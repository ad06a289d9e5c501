name: CI

on:
  push:
  pull_request:
  schedule:
    - cron: "17 5 * * 1" # weekly, since new releases of the dependencies can break a lesson

permissions:
  contents: read

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - if: runner.os != 'Windows'
        run: python3 -m venv .uv && .uv/bin/pip install uv && .uv/bin/uv run --group test pytest
      - if: runner.os == 'Windows'
        shell: powershell # version 5, which Windows comes with
        run: py -m venv .uv; .uv\Scripts\pip install uv; .uv\Scripts\uv run --group test pytest

  everything:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # some tests run the released lessons, from the history
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: mamba-org/setup-micromamba@v3
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0 # for bubblewrap
      - run: bash .ci/run
      - uses: actions/upload-pages-artifact@v5
        with:
          path: build/site
      - uses: actions/upload-artifact@v7
        with:
          name: colab
          path: build/colab

  links:
    if: github.event_name == 'schedule'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: python -m pip install uv && uv run --group docs --extra torch scripts/build_site.py --check-links

  # In the repository's Settings > Pages, set Source to "GitHub Actions".
  pages:
    if: github.ref == 'refs/heads/main' && github.event_name == 'push'
    needs: [tests, everything]
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5

  # Colab opens notebooks only from a repository, so its copies and their wheel go on a branch.
  colab:
    if: github.ref == 'refs/heads/main' && github.event_name == 'push'
    needs: [tests, everything]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - name: Keep the earlier wheels, which the copies that learners have saved still install
        run: |
          git switch --orphan colab
          if git fetch --depth 1 origin colab; then git checkout FETCH_HEAD -- '*.whl'; fi
      - uses: actions/download-artifact@v7
        with:
          name: colab
      - run: |
          git add --all
          git -c user.name=github-actions -c user.email=github-actions@users.noreply.github.com commit -m "Lessons for Colab"
          git push --force origin colab
