import subprocess
import sys

CALLEE = """
from pymulan._util import compiled

@compiled
def value():
    return {}
"""
CALLER = """
from callee import value
from pymulan._util import compiled

@compiled
def doubled():
    return 2 * value()

print(doubled(), sum(doubled.stats.cache_hits.values()))
"""


def test_a_cached_kernel_is_reused_until_one_that_it_calls_changes(tmp_path):
    def run(value):
        (tmp_path / "callee.py").write_text(CALLEE.format(value))
        return subprocess.check_output(
            [sys.executable, "caller.py"], cwd=tmp_path, text=True
        ).split()

    (tmp_path / "caller.py").write_text(CALLER)
    assert [run(1), run(1), run(20)] == [["2", "0"], ["2", "1"], ["40", "0"]]
