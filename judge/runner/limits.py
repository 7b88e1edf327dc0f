"""What a submission may use. The defaults never fail a right answer for its style."""

from dataclasses import dataclass

from judge.support.errors import InputError

BASE_CPU_SECONDS = 60.0
CPU_SECONDS_PER_CALL = 0.005
"""Ten times what a scorer written with pandas needs."""
CALL_CPU_SECONDS = 3.0
CALL_IDLE_SECONDS = 8.0
TOTAL_IDLE_SECONDS = 30.0
MAX_THREADS = 256
MIN_MEMORY_MIB = 32


@dataclass(frozen=True)
class Limits:
    cpu_seconds: float | None = None
    """For the whole run. By default it grows with the number of calls."""
    memory_mib: int = 2048
    imports: tuple[str, ...] | None = None
    """The packages allowed beside the standard library. By default, all that are installed."""

    def __post_init__(self) -> None:
        if self.cpu_seconds is not None and not 0 < self.cpu_seconds < 1e9:
            raise InputError("--time-limit must be a positive number of seconds")
        if not MIN_MEMORY_MIB <= self.memory_mib < 1 << 30:
            raise InputError(f"--memory-limit must be a number of MiB, {MIN_MEMORY_MIB} or more")
        object.__setattr__(self, "memory_mib", int(self.memory_mib))

    def total_cpu_seconds(self, calls: int) -> float:
        return self.cpu_seconds or BASE_CPU_SECONDS + CPU_SECONDS_PER_CALL * calls

    @property
    def call_cpu_seconds(self) -> float:
        """What catches an endless loop early."""
        return max(CALL_CPU_SECONDS, (self.cpu_seconds or 0) / 100)

    @property
    def total_idle_seconds(self) -> float:
        """Time asleep or blocked. Waiting for a busy machine's CPU is not counted."""
        return 2 * self.cpu_seconds + 1 if self.cpu_seconds else TOTAL_IDLE_SECONDS
