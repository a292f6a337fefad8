"""What a person can approve: an HTTP request, a command or an email."""

import re
from collections.abc import Mapping
from datetime import timedelta
from typing import Any, ClassVar, Literal, Self

from pydantic import Field, field_validator, model_validator

from bot.config.fields import Argv, ConfigError, Interval, Names, Spec, Text, parse_typed
from bot.config.templates import TemplateError, names_in
from bot.units import did_you_mean

ParamType = Literal["string", "text", "integer", "number", "boolean"]

_ALWAYS_GIVEN = ("now", "last_run")
_SHORT_TYPES = {"str": "string", "int": "integer", "float": "number", "bool": "boolean"}


class ActionSpec(Spec):
    """A `string` param is one line; a `text` may have several, and can be edited on its card."""

    templated: ClassVar[tuple[str, ...]] = ()

    type: str
    description: str | None = None
    params: dict[str, ParamType] = Field(default_factory=dict)
    timeout: Interval = timedelta(seconds=30)

    @field_validator("params", mode="before")
    @classmethod
    def _read_params(cls, params: Any) -> Any:
        if not isinstance(params, Mapping):
            return params
        for name in params:
            if not re.fullmatch(r"[A-Za-z]\w{0,63}", str(name), re.A) or name in _ALWAYS_GIVEN:
                raise ConfigError(f"'{name}' cannot name a param: use letters, digits and _, not now or last_run")
        return {name: _SHORT_TYPES.get(str(kind).lower(), str(kind).lower()) for name, kind in params.items()}

    @model_validator(mode="after")
    def _templates_use_its_params(self) -> Self:
        for field in self.templated:
            key = field.rstrip("_")
            try:
                unknown = sorted(names_in(getattr(self, field)) - {*self.params, *_ALWAYS_GIVEN})
            except TemplateError as error:
                raise ConfigError(f"{key}: {error}", (key,)) from None
            if unknown:
                hint = did_you_mean(unknown[0], self.params) or f"; add params: {{{unknown[0]}: string}}"
                raise ConfigError(f"'{key}' uses '{unknown[0]}', which is not one of its params{hint}", (key,))
        return self


class HttpAction(ActionSpec):
    templated = ("url", "headers", "json_")

    type: Literal["http"] = "http"
    method: Literal["GET", "POST", "PUT", "PATCH", "DELETE"] = "POST"
    url: str
    headers: dict[str, Text] = Field(default_factory=dict)
    json_: Any = None

    @field_validator("url")
    @classmethod
    def _is_http(cls, url: str) -> str:
        if not re.match(r"https?://\S|\$\{", url, re.I):
            raise ValueError("must start with http:// or https://")
        return url


class CommandAction(ActionSpec):
    templated = ("command", "env", "stdin")

    type: Literal["command"] = "command"
    command: Argv
    env: dict[str, Text] = Field(default_factory=dict)
    stdin: str | None = None
    workdir: str | None = None

    @field_validator("command")
    @classmethod
    def _fixed_program(cls, command: list[str]) -> list[str]:
        if names_in(command[0]):
            raise ValueError("the program cannot come from a param; only its arguments can")
        return command


class EmailAction(ActionSpec):
    templated = ("to", "cc", "subject", "body", "in_reply_to")

    type: Literal["email"] = "email"
    host: str
    chosen_port: int | None = Field(default=None, alias="port", ge=1, le=65535)
    chosen_security: Literal["starttls", "ssl", "none"] | None = Field(default=None, alias="security")
    user: str | None = None
    password: str | None = Field(default=None, repr=False)
    from_: str
    to: Names
    cc: Names = Field(default_factory=list)
    subject: str
    body: str
    in_reply_to: str | None = None

    @field_validator("to", "cc", mode="before")
    @classmethod
    def _template_stays_whole(cls, value: Any) -> Any:
        return [value] if isinstance(value, str) and "{" in value else value

    @property
    def security(self) -> Literal["starttls", "ssl", "none"]:
        return self.chosen_security or ("ssl" if self.chosen_port == 465 else "starttls")

    @property
    def port(self) -> int:
        return self.chosen_port or {"starttls": 587, "ssl": 465, "none": 25}[self.security]


Action = HttpAction | CommandAction | EmailAction

ACTION_SPECS: dict[str, type[Action]] = {"http": HttpAction, "command": CommandAction, "email": EmailAction}


def parse_action(raw: Any, environ: Mapping[str, str] | None = None) -> Action:
    """With no environment, ${NAME} stays as typed. Raises ConfigError."""
    action: Action = parse_typed(ACTION_SPECS, "action", raw, environ)
    return action
