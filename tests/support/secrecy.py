"""Whether a core's timing or its state tells anything of a secret."""

from kemflow.measure.profiling.trace import Replay
from support import state


def handshakes(program, job):
    """By stream, what both its ends did in each cycle. The reply must be the oracle's."""
    streams = Replay(program, *job).trace()
    assert len(streams) > 15
    signals = ("written", "read", "writer_waits", "reader_waits")
    return {s.name: [getattr(s, signal).tobytes() for signal in signals] for s in streams}


def leaks(program, alike):
    """By job, the streams that tell it from the first."""
    first, *_ = traces = [handshakes(program, job) for job in alike.values()]
    found = {name: state.differing(first, trace) for name, trace in zip(alike, traces, strict=True)}
    return {name: streams for name, streams in found.items() if streams}


def use(device, rng):
    """Enough to leave secrets in every word of every RAM, in an order of its own."""
    for scheme in rng.sample(device.schemes, len(device.schemes)):
        kem, count = device.kem(scheme), rng.randint(1, 4)
        d, z, m = ([rng.randbytes(32) for _ in range(count)] for _ in range(3))
        eks, dks = zip(*kem.keygen_many(count, d=d, z=z), strict=True)
        keys, cts = zip(*kem.encaps_many(eks, m=m), strict=True)
        assert kem.decaps_many(dks, cts) == list(keys)
    last_calls = [
        lambda: kem.keygen(d=m[0], z=d[0]),
        lambda: kem.encaps(eks[0], m=d[0]),
        lambda: kem.decaps(dks[0], rng.randbytes(kem.ciphertext_bytes)),
    ]
    for call in rng.sample(last_calls, 3):
        call()


def check_wiped(before, after):
    for other in before[1:]:
        differing = state.differing(before[0], other)
        assert len(differing) > 20
        assert any(name.endswith("words") for name in differing)  # a RAM
    for other in after[1:]:
        assert state.differing(after[0], other) == set()
