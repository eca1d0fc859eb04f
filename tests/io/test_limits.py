"""Files past the stated limits are refused at once, in little memory."""

import gzip
import subprocess
import sys

import pytest

import pymulan as pm
from pymulan.io import _limits
from tests.io.files import CASES, write

PLAIN = CASES / "plain-dense" / "data.arff"
LOAD_UNDER_A_CAP = """
import resource, sys
from pymulan import DataError, load
taken = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (taken + (400 << 20),) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
for path in sys.argv[1:]:
    try:
        load(path)
    except DataError as error:
        print(error.cause)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does")
def test_under_a_memory_cap(tmp_path):
    megabyte = gzip.compress(b"0" * (1 << 20))
    write(tmp_path, "deep.xml", "<labels>" + "".join(f'<label name="{i}">' for i in range(300_000)))
    declarations = (f"@attribute a{i} real\n" for i in range(_limits.MAX_ATTRIBUTES + 1))
    files = [
        write(tmp_path, "large.arff.gz", megabyte * 5000),
        write(tmp_path, "wide.arff", "@relation r\n" + "".join(declarations)),
        write(tmp_path, "deep.arff", PLAIN.read_bytes()),
        write(tmp_path, "wide.svm", "0 999999999:1\n"),
    ]
    run = subprocess.run(
        [sys.executable, "-c", LOAD_UNDER_A_CAP, *files], capture_output=True, text=True
    )
    causes = ["1,073,741,824 bytes", "2,000,000 attributes", "100 deep", "not 1 to 2,000,000"]
    assert run.stderr == ""
    for cause, line in zip(causes, run.stdout.splitlines(), strict=True):
        assert cause in line


@pytest.mark.parametrize("entity", ['"beach"', 'SYSTEM "name.txt"'])
def test_xml_entities_are_refused(tmp_path, entity):
    write(tmp_path, "name.txt", "beach")
    text = f'<!DOCTYPE labels [<!ENTITY e {entity}>]><labels><label name="&e;"/></labels>'
    with pytest.raises(pm.DataError, match="entities are refused"):
        pm.load(PLAIN, xml=write(tmp_path, "x.xml", text))


def test_the_deepest_hierarchy_allowed_is_read_and_written(tmp_path):
    names = [f"y{j}" for j in range(_limits.MAX_LABEL_DEPTH)]
    hierarchy = dict(zip(names[1:], names, strict=False))
    data = pm.MultiLabelInstances.from_arrays([[1]], [[1] * len(names)], hierarchy=hierarchy)
    data.save(tmp_path / "x.arff")
    assert pm.load(tmp_path / "x.arff").hierarchy == hierarchy
