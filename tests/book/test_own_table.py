"""Chapter 15's reader for the learner's own CSV file."""

import pytest

from tests.notebooks import run

PLAIN = "length,kind,mass\n1.5,yes,20\n-2,no,30\n"


def read(folder, text):
    path = folder / "table.csv"
    path.write_bytes(text.encode())
    return run("15-capstone")[0]["read_table"](path, "kind", "yes")


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        "\ufeff" + PLAIN.replace("\n", "\r\n"),
        PLAIN.replace(",", " , "),
        PLAIN.replace("yes", '"yes"') + ",,\n",
    ],
)
def test_ordinary_forms_give_the_same_table(tmp_path, text):
    X, y = read(tmp_path, text)
    assert X.tolist() == [[1.5, 20], [-2, 30]] and y.tolist() == [1, -1]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (PLAIN + "3,,40\n", "one other label"),
        (PLAIN + "3,Yes,40\n", "'Yes'"),
        (PLAIN.replace(",", ";"), "length;kind;mass"),
        (PLAIN.replace("20", "n/a"), "n/a"),
    ],
)
def test_a_doubtful_table_is_refused(tmp_path, text, cause):
    with pytest.raises(ValueError, match=cause):
        read(tmp_path, text)
