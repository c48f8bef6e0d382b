"""Finds a request's route and its marks, without the cost of FastAPI's own routing."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from fastapi import FastAPI, Request, Response
from fastapi.routing import iter_route_contexts
from starlette.routing import Mount

from service.access import Rights
from service.endpoints import Handler, Marks, marks
from service.errors import ApiError, NotFound


class MethodNotAllowed(ApiError):
    status = 405
    code = "method_not_allowed"


class Route(NamedTuple):
    template: str  # such as /v1/jobs/{id}
    marks: Marks
    handler: Handler | None  # None leaves the request to FastAPI


class Routes:
    def __init__(self, app: FastAPI) -> None:
        self._table: list[tuple[re.Pattern[str], set[str], Route]] = []
        for route in iter_route_contexts(app.routes):
            found = Marks(Rights.NONE) if isinstance(route.original_route, Mount) else marks[route.endpoint]
            methods = route.methods or {"GET"}
            entry = Route(route.path or "", found, route.endpoint if found.direct else None)
            self._table.append((route.path_regex, methods | {"HEAD"} if "GET" in methods else methods, entry))
        self._unmatched = Route("unmatched", Marks(Rights.READ, takes_files=True), self._refuse)
        self.find = lru_cache(maxsize=1024)(self._find)

    def _find(self, method: str, path: str) -> tuple[Route, Mapping[str, str]]:
        """The route and its path parameters."""
        for pattern, methods, route in self._table:
            if method in methods and (match := pattern.match(path)):
                return route, match.groupdict()
        return self._unmatched, {}

    async def _refuse(self, request: Request) -> Response:
        path = request.scope["path"]
        allowed = sorted(
            {name for pattern, methods, _ in self._table if pattern.match(path) for name in methods}
        )
        if not allowed:
            raise NotFound("There is no such route. /docs lists them.")
        refusal = MethodNotAllowed(f"This route takes {', '.join(allowed)}.")
        refusal.headers = (("Allow", ", ".join(allowed)),)
        raise refusal
