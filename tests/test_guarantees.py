import re
from pathlib import Path

TESTS = Path(__file__).parent
PAGE = (TESTS.parent / "docs/guarantees.md").read_text()


def test_every_test_that_the_guarantees_name_exists():
    sources = "".join(file.read_text() for file in TESTS.rglob("test_*.py"))
    written = set(re.findall(r"^(?:async )?def (test_\w+)\(", sources, re.MULTILINE))
    assert set(re.findall(r"`(test_\w+)`", PAGE)) - written == set()


def test_each_of_the_ten_promises_names_a_test():
    numbers = re.findall(r"^\| (\d+) \|.*`test_\w+`", PAGE, re.MULTILINE)
    assert numbers == [str(number) for number in range(1, 11)]
