"""A module's name and a class's name for each deck."""

from __future__ import annotations

import keyword
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath

from ..python.identifiers import base_name, class_name

_SAYS_NOTHING = re.compile(
    r"((untitled|new|model|deck|gpss|main|text|document|file|безымянный|новый|модель|\d+)(_|\d|$))*"
)
_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)\d")  # no file can have such a name on Windows
_LONGEST = 60


def visible(text: str) -> str:
    """The text with escapes for control characters, and for a name's bytes that are no text."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def is_module_name(name: object) -> bool:
    return (
        isinstance(name, str)
        and name.isidentifier()
        and name == unicodedata.normalize("NFKC", name)
        and len(name.encode()) < 250
        and not (keyword.iskeyword(name) or name[0] == "_" or _DEVICES.fullmatch(name.lower()))
    )


def modules_for(
    paths: Sequence[str], reserved: Iterable[str] = (), archive: str = ""
) -> dict[str, str]:
    """A name takes in as many of its folders as it needs to say something, and to be distinct."""
    wishes = {path: _wishes(PurePosixPath(path), archive) for path in sorted(paths)}
    taken = set(map(_blind, reserved))
    while True:
        wanted = Counter(_blind(each[0]) for each in wishes.values()) + Counter(taken)
        clashing = [e for e in wishes.values() if wanted[_blind(e[0])] > 1 and len(e) > 1]
        if not clashing:
            break
        for each in clashing:
            del each[0]
    names: dict[str, str] = {}
    serials: Counter[str] = Counter()
    for path, (wish, *_) in wishes.items():
        module = wish
        while _blind(module) in taken or (module != wish and _blind(module) in wanted):
            serials[wish] += 1
            module = f"{wish}_{serials[wish] + 1}"
        taken.add(_blind(module))
        names[path] = module
    return names


def class_of(module: str) -> str:
    """`lab_1_2` and `lab_12` must not both become `Lab12`."""
    first, *others = re.split(r"(?<=\d)_(?=\d)", module)
    return "_".join([class_name(first), *(part.title().replace("_", "") for part in others)])


def _blind(module: str) -> str:
    """Equal for two modules whose files or classes could be confused."""
    return class_of(module).casefold()


def _wishes(path: PurePosixPath, archive: str) -> list[str]:
    is_suffix = path.suffix[1:].isalpha()
    parts = [_words(path.stem if is_suffix else path.name)]
    wishes = [] if _SAYS_NOTHING.fullmatch(parts[0]) else [parts[0]]
    if parts[0].startswith("untitled_model") and path.parent.parts:
        parts[0] = parts[0].removeprefix("untitled_")
    for folder in filter(None, map(_words, reversed(path.parent.parts))):
        if folder != parts[0]:
            parts.insert(0, folder)
            wishes.append("_".join(filter(None, parts)))
    wishes = wishes or parts
    # Digits alone say nothing, so the nearest folder that has a word leads.
    worded = [wish for wish in wishes if any(map(str.isalpha, wish))]
    if not worded and (root := _words(archive))[:1].isalpha():
        worded = [f"{root}_{wish}".rstrip("_") for wish in wishes]
    return [_importable(wish) for wish in worded or wishes]


def _words(text: str) -> str:
    text = text.replace("İ", "i")  # its lower case has a dot that nobody types
    return "_".join(re.findall(r"[^_]+", base_name(f"a_{text}")[2:]))


def _importable(wish: str) -> str:
    if len(wish) > _LONGEST:  # versions tend to differ at the end
        wish = f"{wish[: _LONGEST // 2].rstrip('_')}_{wish[-_LONGEST // 2 :].lstrip('_')}"
    wish = unicodedata.normalize("NFKC", wish)
    if not wish.isidentifier():
        return f"deck_{wish}".rstrip("_")
    return f"{wish}_deck" if keyword.iskeyword(wish) or _DEVICES.fullmatch(wish) else wish
