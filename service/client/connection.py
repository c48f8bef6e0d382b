"""Calls to the service, with every way that they can go wrong put in words."""

from typing import Any

import httpx

from service.access import is_loopback

Json = dict[str, Any]


class Failed(Exception):
    """The message is for the person at the terminal."""


def connect(url: str, key: str | None) -> httpx.Client:
    try:
        return httpx.Client(
            base_url=url,
            headers={"Authorization": f"Bearer {key}"} if key else {},
            timeout=httpx.Timeout(None, connect=10),  # a large upload is typed before it is answered
            trust_env=not is_loopback(httpx.URL(url).host),  # no proxy can reach this machine's own port
        )
    except httpx.InvalidURL as error:
        raise Failed(f"--url: {error}") from None


def call(client: httpx.Client, method: str, path: str, **request: Any) -> httpx.Response:
    try:
        reply = client.request(method, path, **request)
    except httpx.TransportError as error:
        raise Failed(
            f"No answer from {client.base_url} ({error}). Start `prunery serve`, or give its --url."
        ) from None
    if reply.status_code == httpx.codes.UNAUTHORIZED:
        raise Failed("The service needs a valid key. Give it as --key, or in PRUNERY_API_KEY.")
    if reply.headers.get("content-type") == "application/problem+json":
        raise Failed(reply.json()["detail"])
    if not reply.is_success:
        raise Failed(f"{reply.url} answered {reply.status_code} {reply.reason_phrase}.")
    return reply
