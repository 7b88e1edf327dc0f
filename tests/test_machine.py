import os
import sys

import psutil
import pytest

from judge.support import machine

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="control groups are Linux's")

VERSION_1 = "4:memory:/docker/abc\n2:cpu,cpuacct:/docker/abc\n0::/\n"
LAYOUTS = {
    "version 2, in a container": ("0::/\n", {"cpu.max": "50000 100000", "memory.max": 768 << 20}),
    "version 2, limited further up": (
        "0::/a/b\n",
        {
            "a/cpu.max": "25000 50000",
            "a/memory.max": 768 << 20,
            "a/b/cpu.max": "max 100000",
            "a/b/memory.max": 1024 << 20,
        },
    ),
    "version 1, shown only its own group": (
        VERSION_1,
        {
            "cpu/cpu.cfs_quota_us": 50000,
            "cpu/cpu.cfs_period_us": 100000,
            "memory/memory.limit_in_bytes": 768 << 20,
        },
    ),
}


@pytest.fixture
def measure(tmp_path, monkeypatch):
    def with_groups(own_groups, files):
        for name, content in (files | {"own": own_groups}).items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(str(content))
        monkeypatch.setattr(machine, "_OWN_GROUPS", tmp_path / "own")
        monkeypatch.setattr(machine, "_ALL_GROUPS", tmp_path)
        return machine.cpu_share.__wrapped__(), machine.memory_mib.__wrapped__()

    return with_groups


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_container_has_what_its_control_groups_allow(measure, layout):
    assert measure(*LAYOUTS[layout]) == (0.5, 768)


def test_without_limits_it_has_the_machine(measure):
    files = {
        "cpu/cpu.cfs_quota_us": -1,
        "cpu/cpu.cfs_period_us": 100000,
        "memory/memory.limit_in_bytes": 2**63 - 4096,
    }
    whole = len(os.sched_getaffinity(0)), psutil.virtual_memory().total >> 20
    assert measure(VERSION_1, files) == whole
