"""The ways in which people, editors and operating systems save one text."""

import gzip

SAVED_AS = {
    "plain": lambda text: text.encode(),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 without a mark": lambda text: text.encode("utf-16-be"),
    "Latin-1": lambda text: f"# Damien Stehlé\n{text}".encode("latin-1"),
    "tight": lambda text: text.replace(" = ", "=").replace("\n\n", "\n").strip().encode(),
    "loose": lambda text: text.replace(" = ", "\t=  ").replace("\n", " \n\n ").encode(),
    "comment lines": lambda text: text.replace("\n", "\n  # a = b\n").encode(),
    "gzip": lambda text: gzip.compress(text.encode("utf-16")),
}
