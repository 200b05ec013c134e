"""Settings shared by all tests."""

from hypothesis import HealthCheck, settings

# The same examples on every run, and no failure because the machine is busy.
settings.register_profile(
    "repeatable", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("repeatable")
