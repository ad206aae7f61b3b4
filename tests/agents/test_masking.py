from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from agents.masking import Masker
from tests.agents.bench import sh

SECRET = {"secrets": {"TOKEN": "sé(cret"}}


@given(
    secrets=st.lists(st.text("ab.\n", min_size=1, max_size=5), max_size=3),
    text=st.text("ab.\nc", max_size=40),
    cuts=st.lists(st.integers(0, 40)),
)
def test_no_secret_shows_however_the_output_is_cut(secrets, text, cuts):
    masker = Masker(secrets)
    pieces = [text[start:end] for start, end in pairwise([0, *sorted(cuts), None])]
    shown = "".join(map(masker.feed, pieces)) + masker.flush()
    assert shown == Masker(secrets).mask(text)
    assert not any(secret in shown for secret in secrets if secret.strip())


def test_only_what_may_become_a_secret_is_held_back():
    masker = Masker(["hunter2"])
    assert [masker.feed(piece) for piece in ("a hun", "t", "ed ", "hunter2")] == [
        *("a ", "", "hunted ", "***")
    ]


def test_a_secret_cut_inside_a_character_is_masked(bench):
    wait = "until [ -e go ]; do sleep 0.01; done"
    attempt = bench.start(sh(rf"printf 'is s\303'; {wait}; printf '\251(cret s'"), grants=SECRET)
    assert [chunk.text for chunk in bench.until(lambda: attempt.report().chunks)] == ["is "]
    (bench.home / "go").touch()
    assert bench.finish(attempt).log == "*** s"


def test_a_handed_on_secret_is_masked_in_the_record_alone(bench):
    steps = sh('echo "URL=a/$TOKEN" > "$ROTA_OUTPUT"'), sh('test "$URL" = "a/$TOKEN"', "b")
    run = bench.run(*steps, grants=SECRET)
    assert (run.state, run.steps[0].outputs) == ("succeeded", {"URL": "a/***"})


def test_a_secret_is_masked_in_a_reason_before_that_is_cut_short(bench, module):
    step = module("def main(token): raise OSError('x' * 988 + token)", args=["${TOKEN}"])
    run = bench.run(step, grants=SECRET)
    assert run.reason.endswith("x***")
    assert "sé" not in repr(run.report)


def test_a_handed_on_secret_does_not_reach_a_child_runs_record(bench):
    child = {"name": "child", "kind": "operation", "operation": "other", "values": {"A": "${URL}"}}
    run = bench.run(sh('echo "URL=a/$TOKEN" > "$ROTA_OUTPUT"'), child, grants=SECRET)
    assert "Its value A holds a secret" in run.reason
