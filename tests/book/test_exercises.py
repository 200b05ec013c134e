"""Every printed solution passes its checker, and every known mistake gets its own diagnosis."""

import contextlib
import io
import re
from importlib import import_module

import pytest

from gpteach.exercises.checking import find_exercise, judge
from tests.notebooks import CHAPTERS, code, exercises, run

CALL = re.compile(r'^check\("([\w.]+)", (\w+)\)', re.MULTILINE)
CHECKED = [
    pytest.param(name, number, function, id=f"{name}-{number}")
    for name in CHAPTERS
    for number, function in CALL.findall("\n".join(code(name)))
]


def solution_code(text):
    return "\n".join(re.findall(r"```python\n(.*?)```", text.partition("Solution</")[2], re.DOTALL))


@pytest.mark.parametrize("name", CHAPTERS)
def test_exercises_are_numbered_and_solved(name):
    found = exercises(name)
    assert list(found) == [f"{int(name[:2])}.{i}" for i in range(1, len(found) + 1)]
    assert len(found) >= 5
    for number, text in found.items():
        assert re.findall("<summary>(.*?)</summary>", text) == ["Hint", "Solution"], number
    checked = [number for number, text in found.items() if f'check("{number}"' in text]
    assert len(checked) >= 2
    assert checked == list(import_module(f"gpteach.exercises.chapter{name[:2]}").EXERCISES)


@pytest.mark.parametrize(("name", "number", "function"), CHECKED)
def test_the_blank_is_untouched_and_the_printed_solution_passes(name, number, function):
    names, exercise = dict(run(name)[0]), find_exercise(number)
    assert judge(exercise, names[function]).outcome == "untouched"
    with contextlib.redirect_stdout(io.StringIO()):
        exec(solution_code(exercises(name)[number]), names)
    verdict = judge(exercise, names[function])
    assert verdict.outcome == "correct", verdict.message


@pytest.mark.parametrize("name", CHAPTERS)
def test_code_in_unchecked_solutions_runs(name):
    names = dict(run(name)[0])
    with contextlib.redirect_stdout(io.StringIO()):
        for text in exercises(name).values():
            exec(solution_code(text), names)
    for number, function in CALL.findall("\n".join(code(name))):
        assert judge(find_exercise(number), names[function]).outcome == "correct"


@pytest.mark.parametrize(("name", "number", "function"), CHECKED)
def test_each_mistake_is_told_apart(name, number, function):
    exercise = find_exercise(number)
    assert len(exercise.mistakes) >= 2
    for diagnosis, mistake in exercise.mistakes.items():
        assert judge(exercise, mistake) == ("wrong", f"not yet. {diagnosis}")


@pytest.mark.parametrize("name", CHAPTERS)
def test_wrong_answers_written_from_the_page_get_the_right_diagnosis(name):
    for number, answer, words in import_module(f"tests.book.wrong_answers.chapter{name[:2]}").WRONG:
        outcome, message = judge(find_exercise(number), answer)
        assert outcome == "wrong" and words in message, (number, message)
