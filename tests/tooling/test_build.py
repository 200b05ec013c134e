"""The real configuration, building a book of two small notebooks."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from gpteach.site.execution import fingerprint

ROOT = Path(__file__).parents[2]
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


class Book:
    def __init__(self, folder):
        self.folder = folder
        (folder / "book").mkdir()
        shutil.copy(ROOT / "_config.yml", folder)
        toc = "format: jb-book\nroot: book/one\nchapters:\n- file: book/two\n"
        (folder / "_toc.yml").write_text(toc)
        self.write("one", "[on](two.ipynb#Why-noise?)")
        self.write("two", "## Why noise?")

    def write(self, name, text, code=""):
        """Write a notebook that records each of its runs."""
        record = f"with open('runs', 'a') as runs:\n    runs.write('{name} ')\n"
        cells = [new_markdown_cell(f"# {name}\n\n{text}"), new_code_cell(record + code)]
        notebook = new_notebook(cells=cells, metadata={"kernelspec": KERNEL})
        nbformat.write(notebook, self.folder / "book" / f"{name}.ipynb")

    def build(self, **settings):
        command = [Path(sys.executable).with_name("jupyter-book"), "build", self.folder]
        inherited = {name: value for name, value in os.environ.items() if "GPTEACH" not in name}
        return subprocess.run(
            [*command, "--all", "--warningiserror", "--keep-going"],
            env=inherited | settings,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def runs(self):
        return sorted((self.folder / "book/runs").read_text().split())

    def html(self, name):
        return (self.folder / f"_build/html/book/{name}.html").read_text(encoding="utf-8")


@pytest.fixture
def book(tmp_path):
    return Book(tmp_path)


def test_a_build_and_a_rebuild(book):
    settings = "import os\nos.environ['GPTEACH_STATIC'] + '/' + os.environ['OPENBLAS_NUM_THREADS']"
    book.write("two", "## Why noise?\n\n$$a \\\\ b \\tag{1}$$", settings)
    result = book.build(OPENBLAS_NUM_THREADS="8")
    assert result.returncode == 0, result.stdout
    assert book.runs() == ["one", "two"]
    assert 'href="two.html#why-noise"' in book.html("one")
    assert "1/1" in book.html("two")
    assert r"\[a \\ b \tag{1}\]" in book.html("two")
    assert "mybinder" not in book.html("two")

    book.write("one", "New words.", "'new code'")
    book.write("two", "New words alone.", settings)
    result = book.build(GPTEACH_REPOSITORY="https://name:secret@example.org/a/b.git")
    assert result.returncode == 0, result.stdout
    assert book.runs() == ["one", "one", "two"]
    assert "example.org%2Fa%2Fb/HEAD?urlpath=lab/tree/book/two.ipynb" in book.html("two")
    assert "secret" not in book.html("two")


@pytest.mark.parametrize(
    ("text", "code", "complaint"),
    [
        ("## Another heading", "", "Why-noise?"),
        ("## Why noise?", "1 / 0", "ZeroDivisionError"),
        ("## Why noise?", "import numpy\nnumpy.log(0)", "stderr"),
    ],
    ids=["broken link", "exception", "warning"],
)
def test_a_fault_fails_the_build_every_time(book, text, code, complaint):
    book.write("two", text, code)
    for _ in range(2):
        result = book.build()
        assert result.returncode != 0
        assert complaint in result.stdout.rpartition("updating environment")[2]


def test_any_change_to_the_package_starts_a_new_cache(tmp_path):
    (tmp_path / "figures/__pycache__").mkdir(parents=True)
    seen = {fingerprint(tmp_path)}
    for name, text in [("a.py", "1"), ("a.py", "2"), ("figures/viewer.js", ""), ("data.csv", "3")]:
        (tmp_path / name).write_text(text)
        seen.add(fingerprint(tmp_path))
    assert len(seen) == 5
    (tmp_path / "figures/__pycache__/a.pyc").write_text("compiled")
    assert fingerprint(tmp_path) in seen
