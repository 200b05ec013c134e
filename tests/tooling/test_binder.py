"""Where the launch button points."""

import subprocess

import pytest

from gpteach.site.binder import launch_url, public_url, repository_url


@pytest.mark.parametrize(
    "remote",
    [
        "https://example.org/course/gp",
        "https://example.org/course/gp.git/",
        "https://name:secret@example.org/course/gp.git",
        "https://name:sec@ret@example.org/course/gp.git",
        "https://secret@example.org/course/gp?token=secret#secret",
        "git@example.org:course/gp.git",
        "example.org:course/gp",
        "ssh://git@example.org:2222/course/gp.git",
        "git://example.org/course/gp.git",
    ],
)
def test_every_form_of_remote_gives_one_address_without_credentials(remote):
    assert public_url(remote) == "https://example.org/course/gp"


@pytest.mark.parametrize(
    "remote",
    [
        "",
        "/srv/gp.git",
        "../gp",
        "file:///srv/gp",
        r"C:\gp",
        "alias:course/gp",
        "https://example.org",
        "https://name:sec/ret@example.org/course/gp",
    ],
)
def test_a_remote_that_binder_cannot_reach_gives_no_address(remote):
    assert public_url(remote) is None


def test_the_setting_comes_before_the_remote_and_with_neither_there_is_none(tmp_path, monkeypatch):
    monkeypatch.delenv("GPTEACH_REPOSITORY", raising=False)
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    assert repository_url(tmp_path) is None

    subprocess.run(["git", "remote", "add", "origin", "git@example.org:a/b"], cwd=tmp_path)
    assert repository_url(tmp_path) == "https://example.org/a/b"
    (tmp_path / "course").mkdir()
    assert repository_url(tmp_path / "course") is None  # inside some other project

    monkeypatch.setenv("GPTEACH_REPOSITORY", "https://example.org/c/d")
    assert repository_url(tmp_path) == "https://example.org/c/d"
    monkeypatch.setenv("GPTEACH_REPOSITORY", "c/d")
    with pytest.raises(ValueError, match="GPTEACH_REPOSITORY"):
        repository_url(tmp_path)


@pytest.mark.parametrize(
    ("repository", "source"),
    [
        ("https://github.com/OWNER/NAME", "gh/OWNER/NAME"),
        ("https://example.org/a/b", "git/https%3A%2F%2Fexample.org%2Fa%2Fb"),
    ],
)
def test_launch_url(repository, source):
    expected = f"https://mybinder.org/v2/{source}/term%2F1?urlpath=lab/tree/book/x.ipynb"
    assert launch_url(repository, "term/1", "book/x.ipynb") == expected
