"""`gpteach start DIR`: lay the course out in a folder and open it in JupyterLab."""

import argparse
import os
import sys
from pathlib import Path

PACKAGE = Path(__file__).parent
# A wheel carries the course inside the package. In a checkout it lies beside it.
COURSE = PACKAGE / "course" if (PACKAGE / "course").is_dir() else PACKAGE.parent
WELCOME = "book/00-welcome.ipynb"


def course_files() -> list[Path]:
    """The chapters and what Jupyter Book needs to build them, relative to the course's folder."""
    book = (path.relative_to(COURSE) for path in (COURSE / "book").rglob("*") if path.is_file())
    visible = [path for path in book if not any(part.startswith(".") for part in path.parts)]
    return [Path("_config.yml"), Path("_toc.yml"), *sorted(visible)]


def lay_out(folder: Path) -> tuple[int, int]:
    """Copy in the files that are missing. Return how many were copied and how many left alone."""
    names = course_files()
    missing = [name for name in names if not os.path.lexists(folder / name)]
    for name in missing:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with open(folder / name, "xb") as copy:
            copy.write((COURSE / name).read_bytes())
    return len(missing), len(names) - len(missing)


def open_lab(folder: Path, options: list[str]) -> None:
    """Serve the folder with JupyterLab, starting on the welcome page, until the reader stops it."""
    from jupyterlab.labapp import LabApp

    os.chdir(folder)
    # In a container the only user is often root.
    LabApp.launch_instance(
        ["--allow-root", "--ServerApp.root_dir=.", f"--LabApp.default_url=/lab/tree/{WELCOME}"]
        + options
    )


def main(argv: list[str] | None = None) -> None:
    argv = sys.argv[1:] if argv is None else argv
    split = argv.index("--") if "--" in argv else len(argv)

    parser = argparse.ArgumentParser(prog="gpteach", description="A course on Gaussian processes.")
    start = parser.add_subparsers(dest="command", required=True).add_parser(
        "start",
        help="lay the course out in a folder and open it in JupyterLab",
        description="Copy the course into DIR and open it. A file already there is never changed.",
        epilog="Options after -- go to JupyterLab, as in: gpteach start course -- --port=9000",
    )
    start.add_argument("folder", metavar="DIR", type=Path, help="made if it does not exist")
    start.add_argument("--no-launch", action="store_true", help="only copy the files")
    args = parser.parse_args(argv[:split])

    folder = args.folder.expanduser().resolve()
    try:
        copied, kept = lay_out(folder)
    except OSError as error:
        sys.exit(f"Cannot lay the course out in {folder}: {error}. Choose another folder.")
    print(f"The course is in {folder} (files copied: {copied}; already there and kept: {kept}).")
    if args.no_launch:
        print("In that folder, `gpteach start .` opens it and `jupyter-book build .` builds it.")
    else:
        open_lab(folder, argv[split + 1 :])
