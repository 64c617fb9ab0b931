"""How the service says no: a status, and a sentence that starts with the field at fault."""

import json
from collections.abc import Mapping
from typing import Any

from fastapi import Response


class Refusal(Exception):
    """A request that is not carried out, and changes nothing."""

    def __init__(self, status: int, field: str, cause: str, headers: Mapping[str, str] | None = None) -> None:
        super().__init__(f"{field}: {cause}")
        self.status, self.field, self.headers = status, field, headers

    def response(self) -> Response:
        return json_response({"detail": str(self), "field": self.field}, self.status, self.headers)


def json_response(data: Any, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    """JSON in ASCII, so that any text that a client sent can be said back."""
    return Response(json.dumps(data), status, headers, "application/json")
