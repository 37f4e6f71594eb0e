"""Changes the C++ in a temporary copy of hls/."""

import shutil

from kemflow.flow import sources


def patched_sources(folder, patches):
    """Each patch is a file, a text that stands once in it, and what takes its place."""
    copy = shutil.copytree(sources.HLS, folder / "hls")
    for file, old, new in patches:
        text = (copy / file).read_text()
        assert text.count(old) == 1, f"a patch no longer applies: hls/{file} must have `{old}` once"
        (copy / file).write_text(text.replace(old, new))
    return copy


def plant(monkeypatch, folder, *patches):
    """Every build then uses the copy."""
    monkeypatch.setattr(sources, "HLS", patched_sources(folder, patches))
