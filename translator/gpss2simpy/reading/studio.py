"""GPSS Studio's model files (.gpsx): XML with an element for each line of a World deck."""

from __future__ import annotations

import re
from xml.etree import ElementTree

from ..problems import Mistake

_XML = re.compile(r"\ufeff?\s*<(\?xml|!DOCTYPE|ExtendedGpssModel)\b")


def is_xml(text: str) -> bool:
    return _XML.match(text) is not None


def deck_of(xml: str) -> str:
    """The lines in the file's order; their `Id` is no line number."""
    if "<!DOCTYPE" in xml:  # only there can entities be declared, which may expand without bound
        raise Mistake("this XML has a DOCTYPE, which a GPSS Studio model never has")
    try:
        root = ElementTree.fromstring(xml.lstrip("\ufeff \t\r\n"))
    except ElementTree.ParseError as error:
        raise Mistake(f"the XML in this file is damaged: {error}") from None
    if root.tag.rpartition("}")[2] != "ExtendedGpssModel":
        raise Mistake("this XML is no GPSS Studio model: it lacks <ExtendedGpssModel>")
    return "\n".join("".join(line.itertext()) for line in root.iterfind(".//{*}Line"))
