"""Test vectors: the built-in ones, and the files that others publish."""
