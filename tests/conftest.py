import os

import pytest
from hypothesis import HealthCheck, settings

from kugiri.messages import use_language

# The tests are in English under any locale, and so are the commands that they start.
os.environ["LANGUAGE"] = "en"
use_language(["en"])

# Seeded, and with no deadline: an example may be the one that compiles a kernel.
settings.register_profile(
    "kugiri", derandomize=True, deadline=None, database=None, max_examples=100, suppress_health_check=list(HealthCheck)
)
settings.load_profile("kugiri")


@pytest.fixture(autouse=True)
def english_again():
    yield
    use_language(["en"])
