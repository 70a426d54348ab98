import os

from hypothesis import HealthCheck, settings

os.environ["LANGUAGE"] = "en"  # Before Kugiri is imported, and for the commands that tests start.

# Seeded, and with no deadline: an example may be the one that compiles a kernel.
settings.register_profile(
    "kugiri", derandomize=True, deadline=None, database=None, max_examples=100, suppress_health_check=list(HealthCheck)
)
settings.load_profile("kugiri")
