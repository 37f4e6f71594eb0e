"""A sweep over families, on made-up figures."""

import pytest

import kemflow
from kemflow import UsageError, cli, sweeping
from kemflow.sweeping.points import Method

GRIDS = [{"family": "ml-kem", "lanes": [4, 8], "frugal": [0, 1]}, {"family": "newhope"}]


def test_each_scheme_has_a_front_of_its_own(pool, out):
    worse = {"status": "ok", "figures": dict.fromkeys(Method().figures, 10**6)}
    pool.troubles["balanced family=newhope"] = worse
    results = kemflow.sweep(GRIDS, out=out)
    for each in (results, sweeping.load(out)):
        assert {scheme: [p.design for p in front] for scheme, front in each.fronts.items()} == {
            "ML-KEM-768": ["balanced lanes=8", "balanced"],
            "NewHope1024-CCA": ["balanced family=newhope"],
        }
        assert (each.best, each.hand_rtl.scheme) == (None, "ML-KEM-768")
    assert list(results.frame["scheme"]) == ["ML-KEM-768"] * 4 + ["NewHope1024-CCA"]
    assert "for NewHope1024-CCA: balanced family=newhope" in repr(results)
    assert "<td>NewHope1024-CCA</td>" in (out / "report.html").read_text()
    [axes] = results.plot().axes
    assert [len(line.get_xdata()) for line in axes.lines if line.get_linestyle() == "-"] == [2, 1]


def test_a_named_scheme_is_for_its_own_family(pool, out):
    arguments = ["--knob", "family=kyber-r1,kyber-r2", "--scheme", "kyber512-r2", "--out", str(out)]
    assert cli.main(["sweep", *arguments]) == 0
    assert [point.scheme for point in sweeping.load(out).points] == ["Kyber768-r1", "Kyber512-r2"]


def test_one_family_has_a_best_and_no_hand_rtl(pool, out):
    results = kemflow.sweep(family="kyber-90s", fifo_depth=[2, 4], out=out)
    assert (results.best.scheme, results.hand_rtl) == ("Kyber768-90s", None)
    assert "The core on Kyber768-90s" in repr(results)
    assert "ML-KEM" not in repr(results)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"family": "newhope", "scheme": "ML-KEM-768"}, "needs family=ml-kem"),
        ({"family": "all", "budget": 2}, "one scheme against another"),
    ],
)
def test_what_is_refused_before_any_point(pool, out, settings, message):
    with pytest.raises(UsageError, match=message):
        kemflow.sweep(out=out, **settings)
    assert pool.asked == []
