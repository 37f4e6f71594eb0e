"""Progress goes to standard error, so that standard output holds only results."""

import sys


def say(message: str) -> None:
    print(f"kemflow: {message}", file=sys.stderr, flush=True)
