"""Long work from a page, run in worker processes that all users share."""

from forecasting.dashboard.jobs.runner import run, run_all, shared_scheduler

__all__ = ["run", "run_all", "shared_scheduler"]
