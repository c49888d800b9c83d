"""What the jobs give. Each result has its main figures by name, and all of them in `json`."""

import dataclasses
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Self

import pandas as pd


def table(rows: Iterable[Mapping[str, Any]]) -> pd.DataFrame:
    """A row for each item. Nested keys are joined by dots, and an interval becomes the columns low and high."""
    frame = pd.json_normalize([dict(row) for row in rows])
    for name in [name for name in frame.columns if name.endswith("interval")]:
        ends = frame.pop(name)
        for index, end in enumerate(["low", "high"]):
            frame[name.removesuffix("interval") + end] = [own[index] if isinstance(own, list) else None for own in ends]
    return frame


@dataclass(frozen=True)
class Problem:
    """A warning that qualifies a result."""

    code: str
    message: str


@dataclass(frozen=True)
class Estimate:
    """A rating, with its standard error and 95% interval."""

    rating: float
    se: float
    interval: list[float]


@dataclass(frozen=True, kw_only=True)
class Result:
    """`json` is what the command of the same name prints under --json."""

    json: dict[str, Any] = field(repr=False)
    warnings: list[Problem]

    @classmethod
    def of(cls, found: dict[str, Any], **own: Any) -> Self:
        warnings = [Problem(one["code"], one["message"]) for one in found.get("warnings", [])]
        named = {one.name: found[one.name] for one in dataclasses.fields(cls) if one.name in found}
        return cls(**{**named, "json": found, "warnings": warnings, **own})


@dataclass(frozen=True, kw_only=True)
class Checked(Result):
    """What was read."""

    games: int

    @property
    def table(self) -> pd.DataFrame:
        """The players."""
        return table(self.json["players"])

    @property
    def events(self) -> pd.DataFrame:
        return table(self.json["events"])


@dataclass(frozen=True, kw_only=True)
class Analysis(Result):
    """An analysis file, which any other job takes in place of the games."""

    path: str
    games: int
    turns: int
    searched: int
    cached: int

    def __fspath__(self) -> str:
        return self.path


@dataclass(frozen=True, kw_only=True)
class Assessment(Result):
    """One player's result. A z is never a verdict, and is None where a warning withholds it."""

    player: str
    rating: int | None
    games: int
    turns: int
    z: float | None
    rating_free_z: float | None
    intrinsic: Estimate | None

    @property
    def table(self) -> pd.DataFrame:
        """The tests."""
        return table({"test": name, **test} for name, test in self.json["tests"].items() if test)

    @property
    def by_game(self) -> pd.DataFrame:
        return table(self.json["by_game"])

    @property
    def second_engines(self) -> pd.DataFrame:
        return table(self.json["second_engines"])


@dataclass(frozen=True, kw_only=True)
class Screening(Result):
    """A whole field, from the highest z."""

    players: list[Assessment] = field(repr=False)
    flags: int
    flags_by_chance: float

    @property
    def table(self) -> pd.DataFrame:
        """The players."""
        keys = ["player", "fide_id", "rating", "games", "turns", "z", "adjusted_z", "rating_free_z"]
        return table({key: one.json.get(key) for key in keys} for one in self.players)


@dataclass(frozen=True, kw_only=True)
class Ratings(Result):
    """Intrinsic ratings."""

    ratings: dict[str, Estimate | None]

    @property
    def table(self) -> pd.DataFrame:
        """The groups."""
        return table(self.json["ratings"])

    @property
    def match(self) -> pd.DataFrame:
        """The games, if two players met in all of them. The columns that begin with first are the higher rated's."""

        def apart(game: dict[str, Any]) -> dict[str, Any]:
            pairs = {"points_lost": game["points_lost"], "so_far": game["so_far"]}
            each = {who: {key: pair[index] for key, pair in pairs.items()} for index, who in enumerate(["first", "second"])}
            return {**{key: value for key, value in game.items() if key not in pairs}, **each}

        return table(map(apart, (self.json["match"] or {}).get("games", [])))

    @property
    def parts(self) -> pd.DataFrame:
        """The main players' pooled ratings by phase, opening, time left and game."""
        return self._of_players(lambda one: one["parts"])

    @property
    def mistakes(self) -> pd.DataFrame:
        return self._of_players(lambda one: one["mistakes"])

    @property
    def careers(self) -> pd.DataFrame:
        """Their rolling ratings. There are no games between two spells."""

        def moments(one: Any) -> list[Any]:
            spells = enumerate(one["career"]["spells"] if one["career"] else [], 1)
            return [{"spell": number, **moment} for number, spell in spells for moment in spell]

        return self._of_players(moments)

    @property
    def peaks(self) -> pd.DataFrame:
        return self._of_players(lambda one: [one["career"]["peak"]] if one["career"] and one["career"]["peak"] else [])

    def _of_players(self, rows: Callable[[Any], list[Any]]) -> pd.DataFrame:
        return table({"player": one["player"], **row} for one in self.json["portraits"] for row in rows(one))


@dataclass(frozen=True, kw_only=True)
class Skill(Result):
    """Regan's two parameters. `c` is None if the curve has none."""

    sigma: float
    c: float | None
    log_loss: float
    turns: int
    status: str

    @property
    def table(self) -> pd.DataFrame:
        """The groups, if any were asked for."""
        return table(self.json["groups"])


@dataclass(frozen=True, kw_only=True)
class Prediction(Result):
    """Each legal move's probability, by its standard algebraic notation, from the likeliest."""

    probabilities: dict[str, float]

    @property
    def table(self) -> pd.DataFrame:
        """The moves, with their values and reasons."""
        return table(self.json["moves"])


@dataclass(frozen=True, kw_only=True)
class Validation(Result):
    """How well a fit predicts these players."""

    players: int
    turns: int
    log_loss: float
    top1: float

    @property
    def table(self) -> pd.DataFrame:
        """The outside models, each beside the fit."""
        return table(self.json.get("outside", []))


def estimate(found: Mapping[str, Any] | None) -> Estimate | None:
    return Estimate(found["rating"], found["se"], found["interval"]) if found and found["rating"] is not None else None


def assessment(found: dict[str, Any]) -> Assessment:
    return Assessment.of(found, intrinsic=estimate(found["intrinsic"]))
