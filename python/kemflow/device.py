"""The typed API over the C++ host library, which frames and batches the jobs."""

import operator
import os
import re
import warnings
import weakref
from collections.abc import Callable, Coroutine, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial, wraps
from itertools import islice
from typing import Any, Literal, NoReturn, ParamSpec, Protocol, TypeVar, overload, runtime_checkable

from . import _host
from .errors import InvalidCiphertextError, InvalidKeyError, KemflowError, UsageError
from .schemes import DEFAULT_FAMILY, SCHEMES, SEED_BYTES, default_scheme, find_scheme

Buffer = bytes | bytearray | memoryview
Pair = tuple[bytes, bytes]
_T = TypeVar("_T")
_P = ParamSpec("_P")
_DEFAULT = "the family's default"  # not None, which is a caller's mistake
# A longer batch runs in parts that grow, so that a key which the core refuses ends it early.
_LONGEST_WHOLE_BATCH, _FIRST_PART = 1024, 64


@runtime_checkable
class Link(Protocol):
    """A transport written in Python.

    It may also have `reset() -> bool`, with which a wipe starts: that resets the core, and returns
    False if the core is gone, and its secrets with it.
    """

    buffer_words: int  # the longest request or reply

    def exchange(self, request: bytes, reply_words: int) -> tuple[bytes, int | None]:
        """Sends whole jobs. Returns their replies, and the cycles if they can be counted."""

    def abandon(self) -> None:
        """A call has failed, so the core may be in mid-job. The next must meet a fresh one."""

    def close(self) -> None: ...


@dataclass(frozen=True)
class Run:
    """One call, single or batched."""

    jobs: int
    cycles: int | None  # None where the backend cannot count
    seconds: float  # on the host's clock: a simulator's time, if the backend is one

    def __add__(self, other: "Run") -> "Run":
        cycles = None if self.cycles is None or other.cycles is None else self.cycles + other.cycles
        return Run(self.jobs + other.jobs, cycles, self.seconds + other.seconds)


class Device:
    """An open core. Threads may share it; their calls take turns."""

    def __init__(
        self,
        backend: str,
        design: str,
        link: "Link | _host.Transport",
        *,
        simulated: bool = True,
        clock_mhz: float | None = None,
        self_test: bool = False,
    ) -> None:
        self.backend, self.design = backend, design
        self.simulated = simulated  # then no time on the host's clock says anything of hardware
        self.clock_mhz = clock_mhz  # as read back, where the backend can
        self.built_with: Mapping[str, Any] = {}  # every knob, if the build or a manifest tells
        self._link, self._closed = link, False
        self._earlier_parts: Run | None = None  # of the last call, if it ran in parts
        with ExitStack() as on_failure:
            on_failure.callback(_close_link, link)
            self._core = _host.Device(link)
            on_failure.callback(_close_core, self._core)
            for scheme in self.schemes if self_test else ():
                self._core.self_test(scheme)
            on_failure.pop_all()
        self._close = partial(_close, self._core, link, os.getpid())
        if not simulated:  # an FPGA keeps its state when this process ends
            weakref.finalize(self, self._close)

    @property
    def schemes(self) -> list[str]:
        return self._core.schemes

    @property
    def family(self) -> str:
        """That of its schemes."""
        return next((SCHEMES[name].family for name in self.schemes), DEFAULT_FAMILY)

    @property
    def knobs(self) -> Mapping[str, int]:
        """What the core itself reports."""
        return self._core.knobs

    @property
    def last_run(self) -> Run | None:
        """None before the first call, and after the device has failed in one."""
        run = self._core.last_run
        last_part = Run(run.jobs, run.cycles, run.seconds) if run else None
        return self._earlier_parts + last_part if self._earlier_parts and last_part else last_part

    def kem(self, scheme: str = _DEFAULT) -> "Kem":
        """By default ML-KEM-768. Another family has its own 768 set, or NewHope1024-CCA."""
        name = default_scheme(self.family) if scheme is _DEFAULT else find_scheme(scheme).name
        return Kem(self, self._core.kem(name))

    def zeroize(self) -> None:
        """Overwrites all that earlier calls have left in the core. The device stays usable."""
        self._core.zeroize()

    def close(self) -> None:
        """Zeroizes first. If that fails it warns, since an error could hide an earlier one."""
        self._closed = True
        self._close()

    def __enter__(self) -> "Device":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> NoReturn:
        raise UsageError("a device cannot be pickled or copied; let each process open its own")

    def __repr__(self) -> str:
        return f"<kemflow.Device {self.backend}: {self.design}{', closed' * self._closed}>"


def _close(core: _host.Device, link: "Link | _host.Transport", owner: int) -> None:
    if os.getpid() != owner:  # a forked child leaves the device to its parent
        return
    try:
        failure = _close_core(core)
    finally:
        _close_link(link)
    if failure:
        warnings.warn(f"the core may still hold secrets: {failure}", RuntimeWarning, stacklevel=3)


def _close_core(core: _host.Device) -> str | None:
    """Returns why the wipe failed, if it did."""
    try:
        core.close()
    except Exception as error:  # a user's link may raise any
        return str(error) or type(error).__name__
    return None


def _close_link(link: "Link | _host.Transport") -> None:
    if isinstance(link, Link):
        link.close()


def _in_thread(call: Callable[_P, _T]) -> Callable[_P, Coroutine[Any, Any, _T]]:
    @wraps(call)
    async def twin(*arguments: _P.args, **keywords: _P.kwargs) -> _T:
        import asyncio  # noqa: PLC0415 - slow to import on a board, and here it is loaded already

        return await asyncio.to_thread(call, *arguments, **keywords)

    return twin


class Kem:
    """One scheme on a device.

    Randomness comes from the operating system; `d`, `z` and `m` replace it, for testing only.
    A batch raises the error of its first bad key or ciphertext, which names the index. With
    `return_exceptions` each such error takes its job's place in the list instead.

    Each operation has a twin ending in `_async`, which waits in a thread so that an event loop
    stays alive. Cancelling it drops the result; the device still finishes the call.
    """

    def __init__(self, device: Device, core: _host.Kem) -> None:
        self.device, self._core = device, core
        self.name = core.scheme.name
        self.ek_bytes, self.dk_bytes = core.scheme.ek_bytes, core.scheme.dk_bytes
        self.ciphertext_bytes = core.scheme.ciphertext_bytes

    def keygen(self, *, d: Buffer | None = None, z: Buffer | None = None) -> Pair:
        """Returns (ek, dk). `d` and `z` are for testing: the same pair gives the same keys."""
        return self.keygen_many(1, d=_one(d), z=_one(z))[0]

    def encaps(self, ek: Buffer, *, m: Buffer | None = None) -> Pair:
        """Returns (shared key, ciphertext).

        `m` is for testing, as keygen's `d` and `z` are (FIPS 203, 3.3). A repeated `m` repeats the
        shared key, and anyone who knows `m` and `ek` can compute that key.
        """
        return self.encaps_many([ek], m=_one(m))[0]

    def decaps(self, dk: Buffer, ct: Buffer) -> bytes:
        """Returns the shared key. A forged ciphertext gives an unrelated key, and no error."""
        return self.decaps_many([dk], [ct])[0]

    def keygen_many(
        self, n: int, *, d: Iterable[Buffer] | None = None, z: Iterable[Buffer] | None = None
    ) -> list[Pair]:
        n = _job_count(n)
        if (d is None) != (z is None):
            raise UsageError("give both d and z, or neither")
        self.device._earlier_parts = None
        if d is None or z is None:
            return self._core.keygen(n)
        with _seeds(d, "d") as ds, _seeds(z, "z") as zs:
            if len(ds.values) != n:
                raise UsageError(f"the batch has {n} jobs but {len(ds.values)} values of d")
            return self._core.keygen_from(ds.values, zs.values)

    @overload
    def encaps_many(
        self,
        eks: Iterable[Buffer],
        *,
        m: Iterable[Buffer] | None = ...,
        return_exceptions: Literal[False] = ...,
    ) -> list[Pair]: ...
    @overload
    def encaps_many(
        self, eks: Iterable[Buffer], *, m: Iterable[Buffer] | None = ..., return_exceptions: bool
    ) -> list[Pair | KemflowError]: ...
    def encaps_many(
        self,
        eks: Iterable[Buffer],
        *,
        m: Iterable[Buffer] | None = None,
        return_exceptions: bool = False,
    ) -> list[Pair] | list[Pair | KemflowError]:
        with _taken(eks, "ek", self.ek_bytes, InvalidKeyError) as keys:
            if m is None:
                return self._run(self._core.encaps, [keys], return_exceptions)
            with _seeds(m, "m") as ms:
                _require_pairs(keys, ms, "values of m")
                return self._run(self._core.encaps_from, [keys, ms], return_exceptions)

    @overload
    def decaps_many(
        self,
        dks: Iterable[Buffer],
        cts: Iterable[Buffer],
        *,
        return_exceptions: Literal[False] = ...,
    ) -> list[bytes]: ...
    @overload
    def decaps_many(
        self, dks: Iterable[Buffer], cts: Iterable[Buffer], *, return_exceptions: bool
    ) -> list[bytes | KemflowError]: ...
    def decaps_many(
        self, dks: Iterable[Buffer], cts: Iterable[Buffer], *, return_exceptions: bool = False
    ) -> list[bytes] | list[bytes | KemflowError]:
        with (
            _taken(dks, "dk", self.dk_bytes, InvalidKeyError) as keys,
            _taken(cts, "ct", self.ciphertext_bytes, InvalidCiphertextError) as ciphertexts,
        ):
            _require_pairs(keys, ciphertexts, "ciphertexts")
            return self._run(self._core.decaps, [keys, ciphertexts], return_exceptions)

    def _run(
        self,
        call: Callable[..., list[_T | KemflowError]],
        inputs: Sequence["_Inputs"],
        return_exceptions: bool,
    ) -> list[_T | KemflowError]:
        jobs = len(inputs[0].values)
        # No job runs behind one that is sure to be refused.
        needed = min(column.through_first_misfit() for column in inputs)
        outcomes: list[_T | KemflowError] = []
        for part in [slice(0, jobs)] if return_exceptions else _parts(needed):
            self.device._earlier_parts = self.device.last_run if part.start else None
            found = call(*(column.values[part] for column in inputs))
            for index, outcome in enumerate(found, part.start):
                if not isinstance(outcome, KemflowError):
                    outcomes.append(outcome)
                    continue
                error = next((c.errors[index] for c in inputs if index in c.errors), outcome)
                if not return_exceptions:
                    raise _placed(error, index, jobs)
                outcomes.append(_placed(error, index, jobs))
        return outcomes

    keygen_async = _in_thread(keygen)
    encaps_async = _in_thread(encaps)
    decaps_async = _in_thread(decaps)
    keygen_many_async = _in_thread(keygen_many)
    encaps_many_async = _in_thread(encaps_many)
    decaps_many_async = _in_thread(decaps_many)

    def __repr__(self) -> str:
        return f"<kemflow.Kem {self.name} on {self.device.backend}>"


def _one(value: Buffer | None) -> list[Buffer] | None:
    return None if value is None else [value]


def _job_count(n: int) -> int:
    given: object = type(n).__name__
    with suppress(TypeError):
        given = count = operator.index(n)
        if 0 <= count <= _host.MAX_BATCH:
            return count
    raise UsageError(f"a batch has 0 to {_host.MAX_BATCH} jobs, not {given}")


def held(value: object, name: str, error: type[KemflowError]) -> bytes | bytearray:
    """The value as it is now, whatever becomes of its buffer. A copy is one that can be wiped."""
    if not isinstance(value, Buffer):
        raise error(f"{name} must be bytes, not {type(value).__name__}")
    try:
        return value if isinstance(value, bytes) else bytearray(value)
    except ValueError:
        raise error(f"{name} is a memoryview that has been released") from None


@dataclass
class _Inputs:
    """One argument of a batch. A value that is not bytes is empty here, and has an error."""

    size: int  # that each value should have
    values: list[bytes | bytearray] = field(default_factory=list, repr=False)
    errors: dict[int, KemflowError] = field(default_factory=dict)

    def through_first_misfit(self) -> int:
        misfits = (n for n, value in enumerate(self.values, 1) if len(value) != self.size)
        return next(misfits, len(self.values))


@contextmanager
def _taken(
    values: Iterable[Buffer], name: str, size: int, error: type[KemflowError]
) -> Iterator[_Inputs]:
    """Copies each value before it asks for the next, since a generator may reuse its buffer."""
    if isinstance(values, Buffer | str) or not isinstance(values, Iterable):
        raise UsageError(
            f"a batch takes a list with each job's {name}, not {type(values).__name__}"
        )
    inputs = _Inputs(size)
    try:
        for index, value in enumerate(islice(values, _host.MAX_BATCH + 1)):
            try:
                inputs.values.append(held(value, name, error))
            except error as refusal:
                inputs.values.append(b"")
                inputs.errors[index] = refusal.with_traceback(None)
        if len(inputs.values) > _host.MAX_BATCH:
            raise UsageError(f"a batch has at most {_host.MAX_BATCH} jobs")
        yield inputs
    finally:
        for copy in inputs.values:
            if isinstance(copy, bytearray):
                copy[:] = bytes(len(copy))


@contextmanager
def _seeds(values: Iterable[Buffer], name: str) -> Iterator[_Inputs]:
    """A bad seed is the caller's mistake, so it fails the whole call."""
    with _taken(values, name, SEED_BYTES, UsageError) as seeds:
        for index, seed in enumerate(seeds.values):
            if len(seed) != SEED_BYTES:
                wrong_length = UsageError(f"{name} has {SEED_BYTES} bytes, not {len(seed)}")
                raise _placed(seeds.errors.get(index, wrong_length), index, len(seeds.values))
        yield seeds


def _require_pairs(keys: _Inputs, others: _Inputs, name: str) -> None:
    if len(keys.values) != len(others.values):
        raise UsageError(f"the batch has {len(keys.values)} keys but {len(others.values)} {name}")


def _parts(jobs: int) -> Iterator[slice]:
    start, end = 0, jobs if jobs <= _LONGEST_WHOLE_BATCH else _FIRST_PART
    while end < jobs:
        yield slice(start, end)
        start, end = end, 4 * end
    yield slice(start, jobs)


def _placed(error: KemflowError, index: int, jobs: int) -> KemflowError:
    """The error, with its job's index in the whole batch. The library knows only of its part."""
    reason = re.sub(r"^index \d+: ", "", str(error))
    return type(error)(f"index {index}: {reason}" if jobs > 1 else reason)
