import os
from pathlib import Path

_LINUX_BOOT_ID = Path("/proc/sys/kernel/random/boot_id")


def boot_id() -> str:
    """On Linux the boot time moves whenever the clock is set, so it will not do there."""
    if _LINUX_BOOT_ID.exists():
        return _LINUX_BOOT_ID.read_text().strip()
    import psutil

    return str(int(psutil.boot_time()))


def default_capacity() -> int:
    return 2 * (os.cpu_count() or 1)
