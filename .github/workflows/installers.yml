name: Installers

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  # Qt's wheels name the LGPL but lack its text, which only the Linux machine has.
  licences:
    runs-on: ubuntu-22.04
    steps:
      - uses: actions/upload-artifact@v4
        with:
          name: common-licences
          path: /usr/share/common-licenses/

  build:
    needs: licences
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, windows-2022, macos-14]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    env:
      PYTHONUTF8: "1"
      COMMON_LICENCES: ${{ github.workspace }}/build/common-licences
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: common-licences
          path: build/common-licences
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - if: runner.os == 'Linux'
        run: sudo packaging/system-packages installer
      - if: runner.os == 'Windows'
        run: |
          choco install nsis --no-progress --yes
          echo 'C:\Program Files (x86)\NSIS' >> "$GITHUB_PATH"
      - name: Install the libraries
        run: |
          python -m pip install --upgrade pip
          python -m pip install --constraint packaging/constraints.txt --group installer --editable .
      - name: Compile the kernels and freeze
        run: python packaging/build.py prepare freeze
      - name: Run the bundle's self-test
        run: python packaging/build.py check
      - name: Pack
        run: python packaging/build.py pack
      - uses: actions/upload-artifact@v4
        with:
          name: kugiri-${{ runner.os }}
          path: dist/*
          compression-level: 0
          if-no-files-found: error
