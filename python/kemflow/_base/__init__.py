"""Plumbing that every layer uses. It needs no package, as the stand-alone builder copies it."""

VERSION = "0.1.0"
