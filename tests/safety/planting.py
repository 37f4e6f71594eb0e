"""Plants a fault in a temporary copy of hls/, which every build then uses."""

import shutil

from kemflow.flow import sources


def plant(monkeypatch, folder, file, old, new):
    copy = shutil.copytree(sources.HLS, folder / "hls")
    text = (copy / file).read_text()
    assert text.count(old) == 1, f"the patch no longer applies: hls/{file} must have `{old}` once"
    (copy / file).write_text(text.replace(old, new))
    monkeypatch.setattr(sources, "HLS", copy)
    monkeypatch.setenv("KEMFLOW_CACHE", str(folder / "cache"))
