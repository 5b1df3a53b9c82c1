import json

import pytest
from bayesproof.cli.plugin.snapshot import Snapshot
from bayesproof.verify import derive


def coin(prior="Beta(a, b)", data=None):
    return derive(f"theta ~ {prior}", "k ~ Binomial(n, theta)", data=data, check=False)


@pytest.fixture
def compare(tmp_path):
    return lambda derivation, update=False: Snapshot(tmp_path, "test_a", update=update)(derivation)


@pytest.fixture
def edit(compare, tmp_path):
    """Records the coin, and then replaces one result, as another version might have written it."""

    def replace(label, value):
        compare(coin(), update=True)
        stored = json.loads((tmp_path / "test_a.json").read_text("utf-8"))
        assert stored["results"][label] != value
        stored["results"][label] = value
        (tmp_path / "test_a.json").write_text(json.dumps(stored))

    return replace


def test_a_missing_snapshot_fails_and_is_not_written(compare, tmp_path):
    with pytest.raises(AssertionError, match="--bayesproof-update"):
        compare(coin())
    assert not list(tmp_path.iterdir())


def test_another_form_of_a_result_passes_and_is_not_rewritten(compare, edit, tmp_path):
    edit("theta, mean", r"$1 - \frac{n - k + b}{n + b + a}$")
    before = (tmp_path / "test_a.json").read_bytes()
    compare(coin())
    compare(coin(), update=True)
    assert (tmp_path / "test_a.json").read_bytes() == before


@pytest.mark.parametrize(
    ("label", "value"),
    [
        ("theta, mean", r"$\frac{a + k}{a + b + n + 1}$"),
        ("theta, mean", r"$\oddity$"),
        ("theta, family", "Gamma"),
        ("theta, mode, needs above 0", "$a + k$"),
    ],
)
def test_a_changed_result_fails_by_name(compare, edit, label, value):
    edit(label, value)
    with pytest.raises(AssertionError, match=f"{label}: was "):
        compare(coin())


def test_results_without_a_closed_form_are_pinned_as_numbers(compare):
    def logistic(location):
        model = (f"t ~ Normal({location}, 1)", "k ~ Binomial(4, expit(t))")
        return derive(*model, data={"k": 3}, topics=(), check=False)

    compare(logistic(0), update=True)
    compare(logistic(0))
    with pytest.raises(AssertionError, match="t, mean: was ≈"):
        compare(logistic("0.000001"))


def test_similar_test_names_and_repeated_calls_get_files_of_their_own(tmp_path):
    derivation = derive("t ~ Beta(2, 3)", check=False)
    for name in ("test_a[x/y]", "test_a[x y]"):
        snapshot = Snapshot(tmp_path, name, update=True)
        snapshot(derivation)
        snapshot(derivation)
    assert len(list(tmp_path.iterdir())) == 4


def test_the_fixture_reads_the_file_beside_the_test(derivation_snapshot):
    derivation_snapshot(derive("t ~ Beta(2, 3)", topics=(), check=False))
