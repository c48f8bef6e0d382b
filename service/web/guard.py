"""Decides from a request's headers alone, before any body is read, what its sender may do."""

import hashlib
from collections.abc import Mapping

from service.access import Rights, is_loopback
from service.errors import ApiError, Forbidden
from service.settings import settings

Headers = Mapping[bytes, bytes]


class Unauthorized(ApiError):
    status = 401
    code = "unauthorized"
    headers = (("WWW-Authenticate", "Bearer"),)


class ForeignOrigin(Forbidden):
    code = "foreign_origin"


# Looked up by digest, so that the time taken tells nothing about a key.
_RIGHTS = {
    hashlib.sha256(key.encode()).digest(): rights
    for keys, rights in ((settings.read_keys, Rights.READ), (settings.api_keys, Rights.FULL))
    for key in keys
}


def _refuse_other_sites(headers: Headers) -> None:
    """Without keys, a browser on this machine is the one way in for a stranger's page."""
    host = headers.get(b"host", b"localhost").decode("latin-1")
    name, _, port = host.rpartition(":")
    if not is_loopback(name if port.isdigit() else host):
        raise ForeignOrigin("Without PRUNERY_API_KEYS the service answers only to localhost. Set keys.")
    if b"origin" in headers:
        origin = headers[b"origin"].decode("latin-1")
        welcome = origin == f"http://{host}" or origin in settings.cors_origins
    else:  # An embedded image or script has no Origin. Following a link is harmless.
        own = headers.get(b"sec-fetch-site", b"none") in (b"none", b"same-origin")
        welcome = own or headers.get(b"sec-fetch-dest") == b"document"
    if not welcome:
        raise ForeignOrigin("Pages from other origins are refused. List this one in PRUNERY_CORS_ORIGINS.")


def admit(headers: Headers, needs: Rights) -> Rights:
    if not _RIGHTS:
        _refuse_other_sites(headers)
        return Rights.FULL
    scheme, _, key = headers.get(b"authorization", b"").partition(b" ")
    known = scheme.lower() == b"bearer" and _RIGHTS.get(hashlib.sha256(key.strip()).digest())
    rights = known or Rights.NONE
    if rights < needs:
        if not known:
            raise Unauthorized("Send a valid key in the header `Authorization: Bearer KEY`.")
        rights.require_full("make this call")
    return rights
