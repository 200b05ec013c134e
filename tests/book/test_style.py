"""What keeps a notebook readable both on the site and in JupyterLab."""

import re

import pytest

from tests.notebooks import BOOK, CHAPTERS, NOTEBOOKS, cells, prose


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_no_outputs_and_no_markup_that_jupyterlab_shows_raw(name):
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in cells(name))
    assert not re.search(r"```\{|:::|\{(ref|doc|eq|cite|numref)\}`|^\(\S+\)=$", prose(name), re.M)


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_no_sentence_turns_into_a_list_where_its_line_breaks(name):
    words = re.sub(r"```.*?```|\$\$.*?\$\$", "", prose(name), flags=re.DOTALL)
    assert not re.findall(r"^(?![-+*] |\d+\. | ).+\n(?:1[.)]|[-+*]) .*", words, re.MULTILINE)


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_code_is_folded_in_both_places_or_is_short(name):
    for cell in cells(name):
        folded = "hide-input" in cell.metadata.get("tags", [])
        assert folded == cell.metadata.get("jupyter", {}).get("source_hidden", False)
        if cell.cell_type == "code" and not folded:
            assert sum(bool(line.strip()) for line in cell.source.splitlines()) <= 25, cell.source
            assert max(map(len, cell.source.splitlines())) <= 82, cell.source


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_links_reach_a_file_and_heading_as_jupyterlab_names_them(name):
    for file, anchor in re.findall(r"\]\(([\w-]+\.\w+)?(?:#([^)]+))?\)", prose(name)):
        target = BOOK / (file or f"{name}.ipynb")
        assert target.exists(), file
        if anchor and target.suffix == ".ipynb":
            headings = re.findall(r"^#+ (.*)", prose(target.stem), re.MULTILINE)
            assert anchor in [heading.replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("name", CHAPTERS)
def test_equations_are_numbered_in_order(name):
    tags = re.findall(r"\\tag\{(.*?)\}", prose(name))
    assert tags == [f"{int(name[:2])}.{i}" for i in range(1, len(tags) + 1)]


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_cited_equations_and_exercises_exist(name):
    book = "\n".join(map(prose, NOTEBOOKS))
    words = re.sub(r"```.*?```|\$\$.*?\$\$|\$.*?\$|`.*?`", "", prose(name), flags=re.DOTALL)
    for number in re.findall(r"(?<![\w\]])\(((?:[1-9]\d?|[A-D])\.\d\d?)\)", words):
        assert f"\\tag{{{number}}}" in book, f"equation ({number})"
    for number in re.findall(r"[Ee]xercises?\s(\d+\.\d+)", words):
        assert f"### Exercise {number}:" in book, f"exercise {number}"
