"""The typed API over the C++ host library, which frames and batches the jobs."""

import os
import warnings
import weakref
from collections.abc import Callable, Coroutine, Iterable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial, wraps
from itertools import islice
from typing import Any, Literal, ParamSpec, Protocol, TypeVar, overload, runtime_checkable

from . import _host
from .errors import InvalidCiphertextError, InvalidKeyError, KemflowError, UsageError
from .schemes import DEFAULT_FAMILY, SCHEMES, default_scheme, find_scheme

Buffer = bytes | bytearray | memoryview
Pair = tuple[bytes, bytes]
_T = TypeVar("_T")
_P = ParamSpec("_P")
_DEFAULT = "the family's default"  # not None, which is a caller's mistake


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
        self._link, self._closed = link, False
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
        return Run(run.jobs, run.cycles, run.seconds) if run else None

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

    Randomness comes from the operating system; `d`, `z` and `m` replace it for known answers.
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
        """Returns (ek, dk)."""
        return self.keygen_many(1, d=_one(d), z=_one(z))[0]

    def encaps(self, ek: Buffer, *, m: Buffer | None = None) -> Pair:
        """Returns (shared key, ciphertext)."""
        return self.encaps_many([ek], m=_one(m))[0]

    def decaps(self, dk: Buffer, ct: Buffer) -> bytes:
        """Returns the shared key. A forged ciphertext gives an unrelated key, and no error."""
        return self.decaps_many([dk], [ct])[0]

    def keygen_many(
        self, n: int, *, d: Iterable[Buffer] | None = None, z: Iterable[Buffer] | None = None
    ) -> list[Pair]:
        if not hasattr(n, "__index__") or not 0 <= n <= _host.MAX_BATCH:
            given = n if isinstance(n, int) else type(n).__name__
            raise UsageError(f"a batch has 0 to {_host.MAX_BATCH} jobs, not {given}")
        if d is None and z is None:
            return self._core.keygen(n)
        if d is None or z is None:
            raise UsageError("give both d and z, or neither")
        ds = _strings(d, "d", UsageError)
        if len(ds) != n:
            raise UsageError(f"the batch has {n} jobs but {len(ds)} values of d")
        return self._core.keygen_from(ds, _strings(z, "z", UsageError))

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
        keys = _strings(eks, "ek", InvalidKeyError)
        if m is None:
            outcomes = self._core.encaps(keys)
        else:
            outcomes = self._core.encaps_from(keys, _strings(m, "m", UsageError))
        return outcomes if return_exceptions else _all_or_raise(outcomes)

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
        keys = _strings(dks, "dk", InvalidKeyError)
        outcomes = self._core.decaps(keys, _strings(cts, "ct", InvalidCiphertextError))
        return outcomes if return_exceptions else _all_or_raise(outcomes)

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


def _strings(values: Iterable[Buffer], name: str, error: type[KemflowError]) -> list[Buffer]:
    if isinstance(values, Buffer | str) or not isinstance(values, Iterable):
        raise UsageError(
            f"a batch takes a list with each job's {name}, not {type(values).__name__}"
        )
    strings = list(islice(values, _host.MAX_BATCH + 1))
    if len(strings) > _host.MAX_BATCH:
        raise UsageError(f"a batch has at most {_host.MAX_BATCH} jobs")
    for index, value in enumerate(strings):
        if not isinstance(value, Buffer):
            where = f"index {index}: " if len(strings) > 1 else ""
            raise error(f"{where}{name} must be bytes, not {type(value).__name__}")
    return strings


def _all_or_raise(outcomes: list[_T | KemflowError]) -> list[_T]:
    results = []
    for outcome in outcomes:
        if isinstance(outcome, KemflowError):
            raise outcome
        results.append(outcome)
    return results
