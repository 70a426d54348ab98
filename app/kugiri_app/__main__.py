"""Lets `python -m kugiri_app` stand for `kugiri`."""

import sys

from kugiri_app.cli.main import main

sys.exit(main())
