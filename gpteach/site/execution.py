"""Run the notebooks for the site: side by side, and only when they or the package have changed."""

import hashlib
import multiprocessing
import os
import shutil
from pathlib import Path

import nbformat
from jupyter_cache import get_cache
from jupyter_cache.executors import load_executor
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment
from sphinx.util.logging import getLogger

PACKAGE = Path(__file__).parents[1]

KERNEL_ENVIRONMENT = {
    "GPTEACH_STATIC": "1",  # figures display as HTML that needs no kernel
    # The matrices are small and every core already has a notebook, so BLAS threads only contend.
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
}


def fingerprint(package: Path) -> str:
    """A digest of every file in the package that a notebook's output could depend on."""
    digest = hashlib.sha256()
    for path in sorted(package.rglob("*")):
        name = path.relative_to(package)
        if path.is_file() and name.parts[0] != "site" and "__pycache__" not in name.parts:
            digest.update(name.as_posix().encode() + path.read_bytes())
    return digest.hexdigest()[:16]


def prepare(app: Sphinx, config: Config) -> None:
    """Set the kernels' environment, and keep only the outputs that this package produced."""
    os.environ.update(KERNEL_ENVIRONMENT)
    # Builds the font cache now. A kernel doing so would say so on stderr, which fails the build.
    import matplotlib.font_manager  # noqa: F401

    cache = Path(app.outdir).parent / ".jupyter_cache" / fingerprint(PACKAGE)
    for stale in set(cache.parent.glob("*/")) - {cache}:
        shutil.rmtree(stale)
    config.nb_execution_cache_path = str(cache)


def has_code(path: str) -> bool:
    cells = nbformat.read(path, as_version=4).cells if path.endswith(".ipynb") else []
    return any(cell.cell_type == "code" for cell in cells)


def run_in_parallel(app: Sphinx, env: BuildEnvironment, docnames: list[str]) -> None:
    """Fill the cache on all cores. MyST-NB then reads it, and reruns and reports any failure."""
    notebooks = [path for path in map(env.doc2path, docnames) if has_code(path)]
    if len(notebooks) < 2:
        return
    getLogger(__name__).info("Running the notebooks that changed. All of them take a few minutes.")
    cache = get_cache(app.config.nb_execution_cache_path)
    records = [cache.add_nb_to_project(notebook) for notebook in notebooks]
    load_executor("local-parallel", cache).run_and_cache(
        filter_pks=[record.pk for record in records], timeout=app.config.nb_execution_timeout
    )
    multiprocessing.get_logger().setLevel("WARNING")  # or its chatter follows the site's address
