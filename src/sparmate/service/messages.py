"""The bodies of requests and answers. Their descriptions make the API's page."""

from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from sparmate.adapt.core.difficulty import TOP_LEVEL
from sparmate.adapt.core.values import MAX_NUMBER
from sparmate.adapt.fitness import Outcome
from sparmate.adapt.opponent import LevelName
from sparmate.scripts.genes import MAX_OBSERVED

LONGEST_NAME = 200
PLAYER_PATTERN = r"^[^\x00-\x1f]+$"

_MAX_WHOLE = 2**53  # what JSON carries exactly in any language


def _whole(value: object) -> object:
    """Some engines have one kind of number, and write 3 as 3.0."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


Name = Annotated[str, Field(max_length=LONGEST_NAME)]
Share = Annotated[float, Field(ge=0, le=1)]
Count = Annotated[float, Field(ge=0, le=MAX_NUMBER)]
Whole = Annotated[int, Field(ge=0, le=_MAX_WHOLE), BeforeValidator(_whole)]
FixedLevel = Annotated[int, Field(ge=1, le=TOP_LEVEL), BeforeValidator(_whole)]
Scores = Annotated[
    Annotated[list[Count], Field(min_length=2, max_length=2)] | None,
    Field(description="The opponent's score so far, then the player's."),
]
Observation = Annotated[
    dict[Name, bool | Annotated[float, Field(ge=-MAX_NUMBER, le=MAX_NUMBER)] | Name | None],
    Field(max_length=MAX_OBSERVED),
]
Step = Annotated[
    Whole | None,
    Field(description="Count a game's calls upwards, and one that is sent again counts once."),
]


class Request(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, strict=True)


class Begin(Request):
    model_config = ConfigDict(json_schema_extra={"examples": [{"player": "p1"}]})

    player: Name = Field(min_length=1, pattern=PLAYER_PATTERN, description="Your own name for the player.")
    map: Name = Field("", description="The map's name, if the opponent was trained on several.")
    level: LevelName | FixedLevel = Field(
        "hard", description="How hard it plays. A number is a fixed strength."
    )
    persona: Name | None = Field(None, description="One of the opponent's personas, to which it keeps.")
    win_rate: Share | None = Field(None, description="The share of wins to aim at, in place of the level's.")
    frozen: bool = Field(False, description="A frozen game teaches nothing.")
    seed: Whole | None = Field(None, description="Starts a new player's random numbers. Default: by name.")


class Choose(Request):
    state: str = Field(description="The state that the opponent has just entered.")
    observation: Annotated[dict[Name, Count], Field(max_length=MAX_OBSERVED)] | None = Field(
        None, description="Named counts of what the opponent can see of the player."
    )
    scores: Scores = None
    step: Step = None


class Look(Request):
    model_config = ConfigDict(json_schema_extra={"examples": [{"observation": {"time": 0}}]})

    observation: Observation = Field(description="Named numbers, flags or words that the opponent can see.")
    step: Step = None


class Reward(Request):
    value: Share = Field(description="How good the choices since the last reward were, from 0 to 1.")
    step: Step = None


class Result(Request):
    model_config = ConfigDict(json_schema_extra={"examples": [{"outcome": "won"}]})

    outcome: Outcome = Field(description="As the opponent sees it. An abandoned game teaches nothing.")
    scores: Scores = None
    observation: Observation | None = Field(
        None, description="The player's final counts, if it has not looked."
    )


class Saved(Request):
    profile: str = Field(min_length=1, description="The text that `save` gives in any run-time.")


class Begun(BaseModel):
    id: str = Field(description="Names the game in later calls, also after the server has restarted.")
    state: str = Field(description="The first state.")
    look_period: float = Field(description="The game time between looks; 0 makes every call a look.")


class Persona(BaseModel):
    name: str
    about: str = Field(description="A sentence on how it plays.")


class Personas(BaseModel):
    personas: list[Persona]


class Item(BaseModel):
    name: str = Field(description="Empty where the gene takes a bare number.")
    number: int | float | None


class Gene(BaseModel):
    verb: str
    items: list[Item]
    text: str = Field(description="The gene as a script line.")


class Choice(BaseModel):
    tactic: str = Field(description="Its id; empty only where there are no genes to play.")
    genes: list[Gene]
    next: str | None = Field(description="The state that the last gene leads to, if any.")


class Orders(BaseModel):
    genes: list[Gene] = Field(description="The genes that are in force.")


class Explanation(BaseModel):
    belief: str = Field(description="A sentence on what the opponent believes about this player.")
    reason: str = Field(description="A sentence on why it chose its plan.")


class Finished(BaseModel):
    fitness: float | None = Field(description="From 0 to 1; null for an abandoned game.")
    games: int = Field(description="The games that the player's profile has learnt from.")


class PlayerRecord(BaseModel):
    games: int = Field(description="The games that the profile has learnt from.")
    profile: str = Field(description="The text that `begin` takes in any run-time.")


class Fault(BaseModel):
    detail: str = Field(description="The field, and what is wrong with it.")
    field: str
