"""Lets `python -m kugiri_app` stand for `kugiri`. An installer's programs start here too."""

import multiprocessing
import os
import sys

if __name__ == "__main__":
    for name in "stdout", "stderr":
        if getattr(sys, name) is None:  # A windowed program on Windows has none.
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: PTH123, SIM115
    multiprocessing.freeze_support()

    from kugiri_app.cli.main import main

    sys.exit(main())
