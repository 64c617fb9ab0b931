"""The fields that requests and answers share."""

from typing import Annotated, Any

from fastapi import Body

from sparmate.base.errors import InputError, InputErrors
from sparmate.base.web import MAX_BODY
from sparmate.studio.workspace import Ref

Text = Annotated[str, Body(embed=True, max_length=MAX_BODY)]  # with a limit, pydantic checks the Unicode too
Data = Annotated[dict[str, Any], Body(embed=True)]
Thing = Annotated[Ref, Body(embed=True)]


def faults_of(error: InputError) -> list[dict[str, Any]]:
    """Each fault with its line, for an editor."""
    faults = error.faults if isinstance(error, InputErrors) else [error]
    return [{"line": fault.line or 1, "text": fault.cause} for fault in faults]
