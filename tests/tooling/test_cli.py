"""`gpteach start`, from the checkout and from a wheel."""

import json
import os
import subprocess
import sys
import time
import zipfile
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest
from sphinx_external_toc.parsing import parse_toc_yaml

from gpteach import cli

ROOT = Path(__file__).parents[2]


def start(folder):
    cli.main(["start", str(folder), "--no-launch"])


def assert_whole_course(folder):
    assert (folder / "_config.yml").read_bytes() == (ROOT / "_config.yml").read_bytes()
    laid_out = {f"book/{path.stem}" for path in (folder / "book").iterdir()}
    assert set(parse_toc_yaml(folder / "_toc.yml")) <= laid_out


def test_start_lays_out_every_chapter(tmp_path):
    start(tmp_path / "new" / "my course")
    assert_whole_course(tmp_path / "new" / "my course")


def test_a_second_start_keeps_the_readers_work_and_restores_what_is_missing(tmp_path, capsys):
    start(tmp_path)
    (tmp_path / cli.WELCOME).write_text("my answers")
    (tmp_path / "_toc.yml").unlink()
    start(tmp_path)
    assert (tmp_path / cli.WELCOME).read_text() == "my answers"
    assert_whole_course(tmp_path)
    assert "files copied: 1;" in capsys.readouterr().out


def test_start_does_not_write_through_a_dangling_link(tmp_path):
    (tmp_path / "_toc.yml").symlink_to(tmp_path / "elsewhere")
    start(tmp_path)
    assert not (tmp_path / "elsewhere").exists()


def test_a_file_in_place_of_the_folder_is_refused_and_kept(tmp_path):
    notes = tmp_path / "notes"
    notes.write_text("mine")
    with pytest.raises(SystemExit, match="Cannot lay the course out"):
        start(notes)
    assert notes.read_text() == "mine"


def test_a_mistyped_option_copies_nothing(tmp_path):
    with pytest.raises(SystemExit):
        cli.main(["start", str(tmp_path), "--no-lunch"])
    assert not any(tmp_path.iterdir())


def test_the_wheel_carries_the_course_and_every_file_of_the_package(tmp_path):
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "installed")
        packed = set(wheel.namelist())
    sources = [path for path in (ROOT / "gpteach").rglob("[!.]*.*") if path.suffix != ".pyc"]
    assert {path.relative_to(ROOT).as_posix() for path in sources} <= packed

    command = [sys.executable, "-m", "gpteach", "start", tmp_path / "course", "--no-launch"]
    subprocess.run(command, cwd=tmp_path / "installed", check=True)
    assert_whole_course(tmp_path / "course")


def test_start_opens_jupyterlab_on_the_welcome_page(tmp_path):
    runtime = tmp_path / "runtime"
    command = [sys.executable, "-m", "gpteach", "start", tmp_path / "course", "--"]
    command += [
        "--no-browser",
        "--port=0",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    environment = os.environ | {"JUPYTER_RUNTIME_DIR": str(runtime)}
    with subprocess.Popen(command, env=environment) as lab:
        try:
            deadline = time.monotonic() + 120
            while not (pages := list(runtime.glob("jpserver-*-open.html"))):
                assert lab.poll() is None and time.monotonic() < deadline
                time.sleep(0.1)
            server = json.loads((runtime / f"jpserver-{lab.pid}.json").read_text())
            url = f"http://127.0.0.1:{server['port']}/api/contents/{cli.WELCOME}"
            with build_opener(ProxyHandler({})).open(f"{url}?token={server['token']}") as reply:
                assert json.load(reply)["type"] == "notebook"
            assert f"/lab/tree/{cli.WELCOME}" in pages[0].read_text()
        finally:
            lab.terminate()
