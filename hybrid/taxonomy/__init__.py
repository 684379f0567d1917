"""A task is data: one TOML file of labels, parents, definitions and a metric."""

from hybrid.taxonomy.loading import load_task
from hybrid.taxonomy.task import Task

__all__ = ["Task", "load_task"]
