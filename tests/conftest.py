from hypothesis import HealthCheck, settings

# Seeded, and with no deadline: an example may be the one that compiles a kernel.
settings.register_profile(
    "kugiri", derandomize=True, deadline=None, database=None, max_examples=100, suppress_health_check=list(HealthCheck)
)
settings.load_profile("kugiri")
