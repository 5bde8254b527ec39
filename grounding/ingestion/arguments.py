"""The arguments of an ingest, checked."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any, get_args

import regex

from grounding.errors import InvalidInput
from grounding.reading.limits import PAGES
from grounding.records import Audience
from grounding.repair.garbage import is_garbage
from grounding.store.writes import Approval

_LONGEST_NAME = 500
_RANGE = regex.compile(r"(\d{1,9})(?: ?[-–] ?(\d{1,9}))?")


@dataclass(frozen=True)
class Arguments:
    approval: Approval
    title: str | None
    aliases: tuple[str, ...]
    pages: tuple[int, ...] | None
    audience: Audience | None

    def as_stored(self) -> dict[str, Any]:
        """Those that shape the passages. Defaults are left out, so a new one changes nothing."""
        given = {
            "title": self.title,
            "aliases": list(self.aliases),
            "pages": list(self.pages or ()),
            "audience": self.audience,
        }
        return {name: value for name, value in given.items() if value}


def checked_arguments(
    owner: str,
    expires: date | str,
    reviewed: date | str | None,
    title: str | None,
    aliases: Iterable[str],
    pages: str | int | Iterable[int] | None,
    audience: Audience | None,
    today: date,
) -> Arguments:
    approval = Approval(
        owner=checked_name(owner, "owner"),
        reviewed=None if reviewed is None else _day(reviewed, "reviewed"),
        expires=_day(expires, "expires"),
    )
    # A day's grace, for those whose morning is still yesterday in UTC.
    if approval.reviewed and (approval.reviewed - today).days > 1:
        raise InvalidInput(f"reviewed is {approval.reviewed}, which has not come yet.")
    return Arguments(
        approval=approval,
        title=checked_name(title, "title") if title else None,
        aliases=tuple(dict.fromkeys(checked_names(aliases or (), "aliases"))),
        pages=None if pages is None else _pages(pages),
        audience=checked_audience(audience),
    )


def checked_name(value: object, name: str) -> str:
    if not isinstance(value, str) or not value.strip():
        raise InvalidInput(f"{name} is needed, as text that is not blank.")
    if len(value) > _LONGEST_NAME:
        raise InvalidInput(f"{name} is longer than {_LONGEST_NAME} characters.")
    if is_garbage(text := " ".join(value.split())):
        raise InvalidInput(f"{name} holds characters that cannot be read: {value!r}.")
    return text


def checked_names(values: object, name: str) -> list[str]:
    """One string is one name, and not its letters."""
    if not isinstance(values, Iterable):
        raise InvalidInput(f"{name} must be a list of names.")
    many = [values] if isinstance(values, str) else values
    return [checked_name(value, f"each of {name}") for value in many]


def checked_audience(audience: Audience | None) -> Audience | None:
    if audience is not None and audience not in get_args(Audience):
        raise InvalidInput(f"audience is {audience!r}. Use patient, professional or any.")
    return audience


def _day(value: object, name: str) -> date:
    if isinstance(value, date):
        return value.date() if isinstance(value, datetime) else value
    try:
        return date.fromisoformat(str(value).strip())
    except ValueError:
        raise InvalidInput(f"{name} is {value!r}. Give a date, such as 2031-06-30.") from None


def _pages(value: str | int | Iterable[int]) -> tuple[int, ...]:
    wrong = InvalidInput(f"pages is {value!r}. Give pages from 1 to {PAGES}, such as '3-7, 9'.")
    if isinstance(value, str | int):
        parts = regex.split(r"[,;]", str(value))
    elif isinstance(value, Iterable):
        parts = [str(number) for number, _ in zip(value, range(PAGES + 1), strict=False)]
    else:
        raise wrong
    pages: set[int] = set()
    for part in parts:
        if not (found := _RANGE.fullmatch(part.strip())):
            raise wrong
        first, last = int(found[1]), int(found[2] or found[1])
        if not 1 <= first <= last <= PAGES:
            raise wrong
        pages.update(range(first, last + 1))
    if not pages:
        raise wrong
    return tuple(sorted(pages))
