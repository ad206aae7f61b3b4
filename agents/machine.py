import os
import resource
from pathlib import Path

import platformdirs
import tzlocal

_LINUX_BOOT_ID = Path("/proc/sys/kernel/random/boot_id")
# For pipes: of commands as they start, and of Python workers, idle ones too.
_FILES_PER_SLOT, _OTHER_FILES = 12, 128


def boot_id() -> str:
    """On Linux the boot time moves whenever the clock is set, so it will not do there."""
    if _LINUX_BOOT_ID.exists():
        return _LINUX_BOOT_ID.read_text().strip()
    import psutil

    return str(int(psutil.boot_time()))


def default_capacity() -> int:
    return 2 * (os.cpu_count() or 1)


def allow_files_for(capacity: int) -> None:
    """The usual limit of 1,024 open files is raised no further than needed: steps inherit it."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    needed = _OTHER_FILES + _FILES_PER_SLOT * capacity
    if soft != resource.RLIM_INFINITY and soft < needed:
        allowed = needed if hard == resource.RLIM_INFINITY else min(needed, hard)
        resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))


def home() -> Path:
    return Path(os.environ.get("ROTA_HOME") or usual_home()).expanduser().absolute()


def usual_home() -> Path:
    return platformdirs.user_data_path("rota")


def host_timezone() -> str:
    """The machine's zone. Django overwrites TZ, so child processes are handed the answer."""
    if "ROTA_HOST_TIMEZONE" not in os.environ:
        try:
            os.environ["ROTA_HOST_TIMEZONE"] = tzlocal.get_localzone_name() or "UTC"
        except (LookupError, ValueError):
            os.environ["ROTA_HOST_TIMEZONE"] = "UTC"
    return os.environ["ROTA_HOST_TIMEZONE"]
