"""Who may call what."""

import ipaddress
from enum import IntEnum
from functools import lru_cache

from service.errors import Forbidden


class Rights(IntEnum):
    NONE = 0  # no key, or an unknown one
    READ = 1
    FULL = 2  # an API key, or anyone on this machine when the service has no keys

    def require_full(self, action: str) -> None:
        """Refuse a read key. `action` completes the sentence "A read key cannot ..."."""
        if self < Rights.FULL:
            raise Forbidden(f"A read key cannot {action}. Use a key from PRUNERY_API_KEYS.")


@lru_cache(maxsize=64)
def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"
