"""Addresses, secrets, times and zones, as people type them."""

import os
import re
from datetime import time
from typing import Annotated
from urllib.parse import urlsplit
from zoneinfo import available_timezones

from pydantic import AfterValidator, BeforeValidator, SecretStr, StringConstraints

from newsblaster.errors import InputError, did_you_mean

SCHEDULER = re.compile(r"(?:(tcp|tls)://)?([\w.-]+|\[[\da-f:]+\])(?::(\d{1,5}))?/?")
TIME_OF_DAY = re.compile(r"(\d{1,2})(?:[:.](\d\d)(?::00)?)?\s*(?:([ap])\.?m\.?)?", re.IGNORECASE)
VARIABLE = re.compile(r"\$\{([A-Za-z_]\w*)\}")


class Secret(SecretStr):
    """Text that prints as asterisks, and in which `${NAME}` stands for an environment variable."""

    def reveal(self) -> str:
        """Reads the variables only now, so that a command that needs no secret works without them."""
        return VARIABLE.sub(_read_variable, self.get_secret_value())


def _read_variable(match: re.Match[str]) -> str:
    if not (value := os.environ.get(match[1], "").strip()):
        raise InputError(
            f"The config uses the environment variable {match[1]}, which is not set or is empty."
        )
    return value


def without_credentials(url: str) -> str:
    return re.sub(r"^(\w+://)[^/?#]*@", r"\1", url)


def _web_address(url: str) -> str:
    shown = re.sub(r"^(\w+://)?.*:.*@", r"\1", url)  # a faulty address may hold its password anywhere
    try:
        parts = urlsplit(url)
        is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:  # its message may quote the password
        raise ValueError(
            f'"{shown}" has a faulty host or port. In a password, write / as %2F, ? as %3F and # as %23.'
        ) from None
    if not is_valid:
        guess = "" if "://" in url or not url else f' Did you mean "https://{shown}"?'
        raise ValueError(f'"{shown}" is not an address that starts with http:// or https://.{guess}')
    return url


def _time_of_day(value: object) -> object:
    if isinstance(value, time):
        return value
    if match := TIME_OF_DAY.fullmatch(str(value).strip()) if isinstance(value, str | int) else None:
        hour, minute, half = int(match[1]), int(match[2] or 0), (match[3] or "").lower()
        if minute < 60 and hour <= (12 if half else 23):
            return time(hour % 12 + 12 * (half == "p") if half else hour, minute)
    several = ' Write several as ["05:00", "17:00"].' * ("," in str(value))
    raise ValueError(f'"{value}" is not a time of day, such as "05:00" or "5:30 pm".{several}')


def _distinct_times(times: tuple[time, ...]) -> tuple[time, ...]:
    if not times:
        raise ValueError('give at least one time of day, such as ["05:00", "17:00"].')
    return tuple(sorted(set(times)))


def _time_zone(name: str) -> str:
    known = {zone.lower(): zone for zone in available_timezones()}
    if (zone := known.get(name.lower().replace(" ", "_"))) is None:
        raise ValueError(
            f'"{name}" is not a time zone, such as "Europe/Paris". {did_you_mean(name, known.values())}'
        )
    return zone


def _scheduler_address(address: str) -> str:
    match = SCHEDULER.fullmatch(address.lower())
    if not match or not 0 < (port := int(match[3] or 8786)) < 2**16:
        raise ValueError(
            f'"{address}" is not the address of a Dask scheduler, such as "tcp://10.0.0.5:8786".'
        )
    return f"{match[1] or 'tcp'}://{match[2]}:{port}"


OneOrMore = BeforeValidator(lambda value: value if isinstance(value, list) else [value])
WebAddress = Annotated[str, AfterValidator(_web_address)]
WebAddressOrEmpty = Annotated[str, AfterValidator(lambda url: url and _web_address(url))]
NonEmptyText = Annotated[str, StringConstraints(min_length=1)]
TimeOfDay = Annotated[time, BeforeValidator(_time_of_day)]
TimesOfDay = Annotated[tuple[TimeOfDay, ...], OneOrMore, AfterValidator(_distinct_times)]
TimeZone = Annotated[str, AfterValidator(_time_zone)]
SchedulerAddress = Annotated[str, AfterValidator(_scheduler_address)]
