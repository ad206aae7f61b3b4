import pytest
from hypothesis import given
from hypothesis import strategies as st

from scheduling.files.document import LARGEST_FILE, Document
from scheduling.files.writing import as_json, as_yaml
from scheduling.shapes import Invalid, Unquoted

BOMB = "a0: &a0 [x, x, x]\n" + "".join(
    f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]\n" for n in range(1, 30)
)


def read(text, name="f.yaml"):
    return Document.decode(name, text if isinstance(text, bytes) else text.encode()).data


def test_values_stay_text():
    assert read("[17:00, NO, 010, 1.10, 2030-01-01]") == [
        "17:00",
        "NO",
        "010",
        "1.10",
        "2030-01-01",
    ]
    assert read("[1.10]", "f.json") == ["1.10"]


def test_only_an_unquoted_null_is_absent():
    assert read("{a: null, b: ~, c: , d: 'null', e: '', f: !!str null}") == {
        **dict.fromkeys("abc"),
        **{"d": "null", "e": "", "f": "null"},
    }


@pytest.mark.parametrize("name", ["f.yaml", "f.json"])
def test_quotes_are_remembered(name):
    assert [type(item) for item in read('[1, "1"]', name)] == [Unquoted, str]


@pytest.mark.parametrize(
    ("name", "text"), [("f.yaml", "a: |\n  é\n  two\n"), ("f.json", '{\n"a": "é\\ntwo\\n"}\n')]
)
def test_a_file_from_windows_reads_the_same(name, text):
    assert read("\ufeff" + text.replace("\n", "\r\n"), name) == {"a": "é\ntwo\n"}


def test_aliases_repeat_and_own_keys_outrank_merged_ones():
    data = read("a: &a {x: 1, y: 1}\nb: {y: 2, <<: *a}\nc: *a\n---\n")
    assert (data["b"], data["c"]) == ({"x": "1", "y": "2"}, data["a"])


CHAIN = "- &a0 x\n" + "".join(f"- &a{n + 1} [*a{n}]\n" for n in range(60))
REFUSALS = {
    "f.yaml: The file is nested deeper": CHAIN,
    "f.json: The file is nested deeper than the limit of 50": "[" * 60 + "]" * 60,
    "f.yaml:3: The key “a” is given twice": "a: 1\nb: 2\na: 3",
    "f.json: The key “a” is given twice": '{"a": 1, "a": 2}',
    "f.yaml:2: This is not valid YAML at column 1: found a tab": "a: 1\n\tb: 2",
    "f.yaml:2: This is not valid YAML: control": "é: 1\nb: \0",
    "f.json:2: This is not valid JSON": '{"a": 1,\n"b"}',
    "f.yaml:2: This is not UTF-8": b"a: 1\nb: caf\xe9",
    "f.yaml:2: A second document": "a: 1\n---\na: 2",
    "f.yaml:1: Tags are not read": "command: ! grep x",
    "f.yaml:1: A key is text": "a: {{ name }}",
    "f.yaml:1: “*a” repeats an anchor": "&a [*a]",
    "f.yaml:1: “<<” merges": "<<: text",
    "f.yaml:7: Aliases repeat more than the limit": BOMB,
    "f.yaml:1: The file is nested deeper": "- " * 100_000,
    "f.json: The file is nested deeper": "[" * 100_000,
}


@pytest.mark.parametrize("expected", REFUSALS)
def test_a_malformed_file_is_refused_with_its_cause(expected):
    with pytest.raises(Invalid) as refusal:
        read(REFUSALS[expected], expected.partition(":")[0])
    assert str(refusal.value).startswith(expected)


def test_a_file_over_the_limit_is_refused(tmp_path):
    (tmp_path / "f.yaml").write_bytes(b"#" * (LARGEST_FILE + 1))
    with pytest.raises(Invalid, match="limit of 20 MiB"):
        Document.open(str(tmp_path / "f.yaml"))


def test_a_problem_in_json_gets_the_line_of_what_exists():
    document = Document.decode("f.json", b'{\n"a": [\n1,\n{}]}')
    with pytest.raises(Invalid, match=r"f.json:4: a.1.b: Missing"), document.locating():
        raise Invalid.at("a", 1, "b", message="Missing.")


TEXT = st.text() | st.text(" \n\r\t#:-'\"a\x85\u2028\ufeff") | st.sampled_from(["null", "<<", "~"])


@given(st.dictionaries(TEXT, TEXT | st.lists(TEXT, max_size=3), max_size=3))
def test_what_is_written_reads_back(data):
    assert read(as_yaml(data)) == read(as_json(data), "f.json") == data


@pytest.mark.parametrize(
    ("text", "cause"), [("a:\n\tb: 1", "a tab"), ("a:\xa01\nb: 2", "a no-break space")]
)
def test_what_only_looks_like_a_space_is_named(text, cause):
    with pytest.raises(Invalid, match=f"There is {cause} on or just above"):
        read(text)
