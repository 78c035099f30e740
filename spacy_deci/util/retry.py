"""Retrying an operation that failed for a transient reason."""

import sys
import time
from collections.abc import Callable

RETRY_DELAYS = (1.0, 4.0)
"""Seconds to sleep before each retry."""


def call_with_retries[T](
    operation: Callable[[], T], *, is_transient: Callable[[Exception], bool], description: str
) -> T:
    """Return `operation()`, retrying once for each of RETRY_DELAYS while its error is transient."""
    for delay in RETRY_DELAYS:
        try:
            return operation()
        except Exception as error:
            if not is_transient(error):
                raise
            print(f"Retrying {description} in {delay:g} s after: {error}", file=sys.stderr)
            time.sleep(delay)
    return operation()
