"""What this machine offers, found without importing torch."""

import math
import os
import shutil
from functools import cache
from pathlib import Path

CGROUP = Path("/sys/fs/cgroup")


def available_cpus(cgroup: Path = CGROUP) -> int:
    """The CPUs that this process may use: `HYBRID_THREADS`, else its affinity capped by a container's quota."""
    chosen = os.environ.get("HYBRID_THREADS", "")
    if chosen.isdecimal() and int(chosen) > 0:
        return int(chosen)
    cpus = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    for names in (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]):
        if all((cgroup / name).exists() for name in names):
            quota, period = " ".join((cgroup / name).read_text() for name in names).split()
            if quota.isdecimal():
                return max(1, min(cpus, math.ceil(int(quota) / int(period))))
    return cpus


@cache
def has_cuda() -> bool:
    if shutil.which("nvidia-smi") is None:
        return False
    import torch

    return bool(torch.cuda.is_available())
