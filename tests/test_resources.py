"""What a run keeps on disk for the next is never stale, and none of it need be writable."""

import sys
from pathlib import Path

import pytest

import spatial_gen
from spatial_gen import compiled, resources
from spatial_gen.cli import main
from spatial_gen.listener import phrases
from spatial_gen.precompile import precompile
from spatial_gen.speaker import narrowing, offers


@pytest.fixture
def words(tmp_path, monkeypatch):
    monkeypatch.setattr(resources, "GRAMMAR", tmp_path)
    monkeypatch.setattr(resources, "PREPARED", tmp_path / "kept")
    (path := tmp_path / "words.toml").write_text("a = 1")
    return path


def test_a_file_is_prepared_again_only_when_it_or_the_function_changes(words):
    seen = []

    def shout(text):
        seen.append(text)
        return text.upper()

    assert [resources.prepared(words.name, shout) for _ in range(2)] == ["A = 1"] * 2
    words.write_text("a = 2")
    assert resources.prepared(words.name, shout) == "A = 2"
    assert seen == ["a = 1", "a = 2"]
    assert resources.toml(words.name) == {"a": 2}


@pytest.mark.parametrize("damage", [lambda kept: b"", lambda kept: kept[:-3], lambda kept: b"N"])
def test_a_damaged_copy_is_passed_over(words, damage):
    resources.toml(words.name)
    [kept] = resources.PREPARED.iterdir()
    kept.write_bytes(damage(kept.read_bytes()))
    assert resources.toml(words.name) == {"a": 1}


def test_nothing_need_be_writable(words):
    resources.PREPARED.write_text("a file, where the folder would be")
    assert resources.toml(words.name) == {"a": 1}


def test_a_command_works_with_its_streams_closed(monkeypatch, tmp_path):
    for name in ("stdin", "stdout", "stderr"):
        monkeypatch.setattr(sys, name, None)
    assert main(["describe", str(resources.SCENES / "office.json"), "-o", str(tmp_path / "said.csv")]) == 0
    assert "the monitor" in (tmp_path / "said.csv").read_text()


def test_a_read_only_cache_is_copied_and_not_compiled_again(monkeypatch, tmp_path):
    spatial_gen.describe_all(spatial_gen.load(resources.SCENES / "office.json"))
    own = Path(compiled._cache_folder())
    monkeypatch.setattr(compiled, "_writable", lambda _: tmp_path)
    copy = Path(compiled._cache_folder.__wrapped__())
    assert copy.parent == tmp_path
    assert list(copy.glob("*/phrases.weigh_rows*.nbc"))
    assert all(
        path.read_bytes() == (own / path.relative_to(copy)).read_bytes() for path in copy.glob("*/*.nbc")
    )


def test_the_spare_core_compiles_just_what_a_speaker_calls():
    kernels = phrases.weigh_rows, offers.enter, narrowing.as_landmarks, narrowing.as_groups
    spatial_gen.describe_all(spatial_gen.load(resources.SCENES / "office.json"), n=5)
    before = [list(each.signatures) for each in kernels]
    precompile()
    assert [each.signatures for each in kernels] == before
    assert tuple(each.__name__ for each in kernels) == compiled._DELEGATED
