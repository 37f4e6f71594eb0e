from concurrent.futures import Future

import pytest

from kemflow.knobs import HAND_RTL
from kemflow.sweeping import runner


class MadeUpPool:
    """Answers at once with made-up figures, for the tests of searching, ranking and writing."""

    def __init__(self):
        self.asked, self.troubles, self.tools = [], {}, {"made-up": "1"}

    def tool_versions(self, method):
        return dict(self.tools)

    def slots(self):
        return 2

    def close(self):
        pass

    def submit(self, job):
        self.asked.append(str(job.design))
        trouble, future = self.troubles.get(str(job.design)), Future()
        if isinstance(trouble, BaseException):
            future.set_exception(trouble)
        else:
            answer = trouble or {"status": "ok", "figures": self._figures(job)}
            future.set_result((job.point(1.0, **answer), f"the log of {job.design}"))
        return future

    @staticmethod
    def _figures(job):
        """More lanes and sponges are faster and larger. `frugal` only loses."""
        if job.design.preset == HAND_RTL:
            return dict.fromkeys(job.method.figures, 5)
        knobs = job.design.values
        lanes, sponges, frugal = knobs["lanes"], knobs["sponges"], knobs["frugal"]
        lut = 1000 * lanes + 3000 * sponges + round(knobs["period_ns"] - 3.7)
        figures = {"cycles": 9600 // lanes + 1200 // sponges + frugal, "dsp": 10 * lanes}
        figures |= {"lut": lut, "area": lut + 1000 * lanes}
        figures["equivalent_slices"] = lut / 4 + 1000 * lanes
        return dict.fromkeys(job.method.figures, 1) | figures


@pytest.fixture
def pool(monkeypatch):
    made_up = MadeUpPool()
    monkeypatch.setattr(runner, "_pool", lambda *_: made_up)
    monkeypatch.setattr(runner, "_POLL_S", 0)
    return made_up


@pytest.fixture
def out(tmp_path):
    return tmp_path / "my sweep"
