"""Sphinx's settings. To build the manual: `sphinx-build --fail-on-warning docs build/manual`."""

import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).parent.parent
# Document the source, whichever build is installed: compiling drops signatures.
sys.path[:0] = [str(ROOT / "runtime"), str(ROOT / "translator")]

project = "gpss2simpy"
release = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]

extensions = ["myst_parser", "sphinx.ext.autodoc"]
myst_heading_anchors = 3
default_role = "code"  # Docstrings mark code with single backticks, as Markdown does.
highlight_language = "text"

autodoc_member_order = "bysource"
autodoc_typehints = "none"
autodoc_preserve_defaults = True
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_show_copyright = False
