"""Raw jobs, framed from docs/job-format.md alone and answered by the oracle."""

import struct
from typing import NamedTuple

from support import SCHEMES, flipped, oracle

IDENTIFY, KEYGEN, ENCAPS, DECAPS, WIPE = range(5)
OK, BAD_VERSION, BAD_OPERATION, BAD_SCHEME, BAD_LENGTH, BAD_EK, BAD_DK = range(7)
CODES = dict(zip(SCHEMES, (1, 2, 3, 5, 6, 7), strict=True))


class Job(NamedTuple):
    request: bytes
    reply: bytes


def job(operation, code, body, result, status=OK, version=1, flags=0):
    header = struct.pack("<4B2H", operation, code, version, flags, len(body) // 8, len(result) // 8)
    result = result if status == OK else bytes(len(result))
    return Job(header + body, result + struct.pack("<Q", 0x4B46_0000 | status))


def exchange(link, jobs):
    """Returns the replies and the cycles."""
    words = sum(len(job.reply) for job in jobs) // 8
    return link.exchange(b"".join(job.request for job in jobs), words)


def check(link, jobs):
    replies, cycles = exchange(link, jobs)
    for index, (_, expected) in enumerate(jobs):
        assert replies[: len(expected)] == expected, f"job {index}"
        replies = replies[len(expected) :]
    return cycles


def kem_jobs(scheme, random):
    """Every operation on one random key, by name."""
    d, z, m = (random.randbytes(32) for _ in range(3))
    ek, dk = oracle.keygen(scheme, d, z)
    key, ct = oracle.encaps(scheme, ek, m)
    forged = flipped(ct, random.randrange(len(ct)), random.randrange(8))
    code = CODES[scheme]

    def encaps(ek, result, status=OK):
        return job(ENCAPS, code, ek[-32:] + m + ek[:-32], result, status)

    def decaps(dk, ct, result, status=OK):
        return job(DECAPS, code, dk[-96:] + ct + dk[:-96], result, status)

    jobs = {
        "keygen": job(KEYGEN, code, d + z, dk),
        "encaps": encaps(ek, ct + key),
        "decaps": decaps(dk, ct, key),
        "forged": decaps(dk, forged, oracle.decaps(scheme, dk, forged)),
    }
    if scheme.startswith("ML-KEM"):
        at = 3 * random.randrange((len(ek) - 32) // 3)
        jobs["bad ek"] = encaps(ek[:at] + b"\xff" * 3 + ek[at + 3 :], ct + key, BAD_EK)
        jobs["bad dk"] = decaps(flipped(dk, -random.randint(33, 64)), ct, key, BAD_DK)
    return jobs


def refused_jobs(random):
    def junk(most_words=700):
        return random.randbytes(8 * random.randrange(most_words))

    seeds, dk = random.randbytes(64), bytes(2400)
    return {
        "version": job(KEYGEN, 2, seeds, dk, BAD_VERSION, version=2),
        "operation": job(0x81, 2, junk(), junk(), BAD_OPERATION),
        "flag": job(KEYGEN, 2, seeds, dk, BAD_OPERATION, flags=1),
        "scheme": job(KEYGEN, 4, seeds, dk, BAD_SCHEME),
        "high scheme": job(KEYGEN, 0x42, seeds, dk, BAD_SCHEME),
        "long request": job(KEYGEN, 2, seeds + bytes(8), dk, BAD_LENGTH),
        "short reply": job(KEYGEN, 2, seeds, dk[8:], BAD_LENGTH),
        "empty": job(DECAPS, 1, b"", b"", BAD_LENGTH),
        "zero word": job(IDENTIFY, 0, b"", b"", version=0),
        "identify with a body": job(IDENTIFY, 0, bytes(8), bytes(16), BAD_LENGTH),
    }
