"""What can be looked at: one spec for each kind of source."""

import re
from datetime import timedelta
from typing import Annotated, Any, ClassVar, Literal, Self
from urllib.parse import urlsplit

import jmespath
from jmespath.exceptions import JMESPathError
from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from bot.config.fields import Argv, ConfigError, Interval, Names, Spec, Text, choose
from bot.config.templates import TemplateError, names_in

STATUS_SOURCE = "anthropic-status"
BUILT_IN_SOURCES = (STATUS_SOURCE, "skill_drafts", "threads", "approvals", "runs", "memory", "goals")
MAX_ITEMS = 10_000
MAX_PATH_CHARS = 2_000

_GIVEN = {"now", "last_run"}
_MEANS = {"description", "noun", "track", "timeout", "token", "password", "secret", "headers", "limit", "max_pages"}


def _web_address(url: str) -> str:
    url = url.strip()
    if url.startswith("${"):
        return url
    if not re.match(r"https?://[^\s/?#]", url, re.I):
        raise ValueError("must start with http:// or https:// and a host")
    if re.search(r"\{[{%]", urlsplit(url).netloc):
        raise ValueError("the host cannot come from a template")
    return url


def _json_path(path: str) -> str:
    if len(path) > MAX_PATH_CHARS:
        raise ValueError(f"is longer than the limit of {MAX_PATH_CHARS:,} characters")
    try:
        jmespath.compile(path)
    except (JMESPathError, RecursionError):
        if "${" not in path:
            hint = "put a field whose name has spaces or dashes in double quotes, as in '\"job-id\"'"
            raise ValueError(f"'{path}' is not a JMESPath expression; {hint}") from None
    return path


Url = Annotated[str, AfterValidator(_web_address)]
BaseUrl = Annotated[Url, AfterValidator(lambda url: url.rstrip("/"))]
JsonPath = Annotated[str, AfterValidator(_json_path)]
Token = Annotated[str, AfterValidator(str.strip)]
Days = Annotated[int, Field(ge=1, le=366)]
Limit = Annotated[int, Field(ge=1, le=MAX_ITEMS)]


class SourceSpec(Spec):
    local: ClassVar[bool] = False  # it runs a command or reads a file on this machine
    templated: ClassVar[tuple[str, ...]] = ()

    type: str
    description: str | None = None
    noun: str | None = None
    track: Names | None = None
    timeout: Interval = timedelta(seconds=30)

    def __repr_args__(self) -> list[tuple[str, str]]:
        return [("type", self.type)]  # nearly any other key may hold a secret

    @model_validator(mode="after")
    def _templates_use_what_is_given(self) -> Self:
        for field in self.templated:
            key = field.rstrip("_")
            try:
                unknown = sorted(names_in(getattr(self, field)) - _GIVEN)
            except TemplateError as error:
                raise ConfigError(f"{key}: {error}", (key,)) from None
            if unknown:
                raise ConfigError(f"'{key}' uses '{unknown[0]}', but a source is given only now and last_run", (key,))
        return self

    @property
    def uses(self) -> set[str]:
        """Which of `now` and `last_run` it reads."""
        return names_in([getattr(self, field) for field in self.templated])

    @property
    def target(self) -> dict[str, Any]:
        """What it points at, without the means of getting there: a new token is not a new source."""
        return self.model_dump(mode="json", exclude=_MEANS, exclude_defaults=True) | {"type": self.type}


class JsonSource(SourceSpec):
    """A source whose reply has no fixed shape."""

    items: JsonPath | None = None
    id: JsonPath | None = None


class TextSource(JsonSource):
    """One whose reply is text, in a `format`."""

    decimal: Literal["point", "comma"] | None = None  # of CSV
    skip_lines: int = Field(default=0, ge=0, le=1_000)  # of CSV


class HttpSource(TextSource):
    templated = ("url", "headers", "json_")

    type: Literal["http"] = "http"
    url: Url
    method: Literal["GET", "POST"] = "GET"
    headers: dict[str, Text] = Field(default_factory=dict)
    json_: Any = None
    format: Literal["json", "lines", "csv", "text"] = "json"
    next: JsonPath | None = None
    next_param: str | None = None
    max_pages: int | None = Field(default=None, ge=1, le=100)

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if self.json_ is not None and self.method != "POST":
            raise ConfigError("'json' needs method: POST", ("json",))
        if self.next_param and not self.next:
            raise ConfigError("'nextParam' needs 'next', which says where the reply holds the cursor", ("nextParam",))
        return self


class StatuspageSource(SourceSpec):
    type: Literal["statuspage"] = "statuspage"
    url: BaseUrl
    headers: dict[str, Text] = Field(default_factory=dict)


_GITHUB_LISTS = {
    "pull_requests": "pulls",
    "prs": "pulls",
    "assigned_to_me": "assigned",
    "reviews": "review_requests",
    "failed_workflow_runs": "failed_runs",
    "failed_workflows": "failed_runs",
}


class GithubSource(SourceSpec):
    type: Literal["github"] = "github"
    list_: Literal["issues", "pulls", "assigned", "review_requests", "failed_runs"] = "issues"
    repo: str | None = None
    token: Token | None = None
    url: BaseUrl = "https://api.github.com"
    user: str | None = Field(default=None, pattern=r"^@?[\w${}:\[\]-]+$")
    labels: Names = Field(default_factory=list)
    branch: str | None = None
    limit: Limit = 500

    @field_validator("list_", mode="before")
    @classmethod
    def _other_names(cls, name: Any) -> Any:
        return _GITHUB_LISTS.get(choose(name, _GITHUB_LISTS) or "", name)

    @field_validator("repo")
    @classmethod
    def _owner_and_name(cls, repo: str) -> str:
        repo = re.sub(r"^https?://[^/]+/|(\.git)?/?$", "", repo.strip())
        if "${" not in repo and not re.fullmatch(r"\w[\w.-]*/(?!\.+$)[\w.-]+", repo, re.A):
            raise ValueError("must be an owner and a name, as in acme/api")
        return repo

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        personal = self.list_ in ("assigned", "review_requests")
        if not personal and not self.repo:
            raise ConfigError(f"'repo' is missing; list: {self.list_} needs one, as in acme/api")
        if personal and not (self.token or self.user):
            raise ConfigError(f"list: {self.list_} needs a 'token' or a 'user', to know whose they are")
        if self.user and not personal:
            raise ConfigError("'user' goes only with list: assigned or review_requests", ("user",))
        if self.branch and self.list_ not in ("pulls", "failed_runs"):
            raise ConfigError("'branch' goes only with list: pulls or failed_runs", ("branch",))
        if self.labels and self.list_ == "failed_runs":
            raise ConfigError("workflow runs have no labels", ("labels",))
        return self


class SentrySource(SourceSpec):
    type: Literal["sentry"] = "sentry"
    org: str
    project: str | None = None
    token: Token
    url: BaseUrl = "https://sentry.io"
    environment: str | None = None
    query: str | None = None
    limit: Limit = 500


class RssSource(SourceSpec):
    type: Literal["rss"] = "rss"
    url: Url
    headers: dict[str, Text] = Field(default_factory=dict)


class ImapSource(SourceSpec):
    type: Literal["imap"] = "imap"
    host: str
    chosen_port: int | None = Field(default=None, alias="port", ge=1, le=65535)
    chosen_security: Literal["ssl", "starttls", "none"] | None = Field(default=None, alias="security")
    user: str
    password: str
    folder: str = "INBOX"
    search: str = "ALL"
    days: Days = 7
    limit: int = Field(default=200, ge=1, le=500)

    @field_validator("user", "password", "folder", "search")
    @classmethod
    def _one_line(cls, value: str) -> str:
        if re.search(r"[\r\n\0]", value.strip("\r\n")):
            raise ValueError("must be one line")
        return value.strip("\r\n")

    @property
    def security(self) -> Literal["ssl", "starttls", "none"]:
        return self.chosen_security or ("starttls" if self.chosen_port == 143 else "ssl")

    @property
    def port(self) -> int:
        return self.chosen_port or (993 if self.security == "ssl" else 143)


_SQL_TEMPLATE = re.compile(r"('?)\{\{\s*(now|last_run)\s*\}\}\1")


class SqlSource(SourceSpec):
    local = True

    type: Literal["sql"] = "sql"
    url: str
    query: str
    id: JsonPath | None = None

    @field_validator("url")
    @classmethod
    def _is_database_url(cls, url: str) -> str:
        if not re.match(r"[\w+]+://|\$\{", url.strip()):
            raise ValueError("must be a database URL, such as postgresql://host/name or sqlite:///shop.db")
        return url.strip()

    @field_validator("query")
    @classmethod
    def _binds_the_times(cls, query: str) -> str:
        """The template spelling is accepted, but the values are bound all the same."""
        query = _SQL_TEMPLATE.sub(r"(:\2)", query)
        if re.search(r"\{\{\s*[A-Za-z_][\w.]*\s*(\||\}\})", re.sub(r"'[^']*'", "", query)):
            raise ValueError("a query takes no template; write :now or :last_run, which are bound as values")
        return query

    @property
    def uses(self) -> set[str]:
        return {name for name in _GIVEN if re.search(rf"(?<![:\w]):{name}\b", self.query)}

    @property
    def target(self) -> dict[str, Any]:
        return super().target | {"url": re.sub(r"(://[^:/@]*):.*@", r"\1@", self.url)}


class CommandSource(TextSource):
    local = True
    templated = ("command", "env")

    type: Literal["command"] = "command"
    command: Argv
    format: Literal["json", "lines", "csv", "text"] | None = None
    env: dict[str, Text] = Field(default_factory=dict)
    workdir: str | None = None
    ok_codes: list[int] = Field(default_factory=lambda: [0])

    @property
    def target(self) -> dict[str, Any]:
        return {key: value for key, value in super().target.items() if key not in ("env", "ok_codes")}


class FileSource(TextSource):
    local = True

    type: Literal["file"] = "file"
    path: str
    format: Literal["json", "lines", "csv", "text"] | None = None


class SlackSource(SourceSpec):
    type: Literal["slack"] = "slack"
    channel: str
    token: Token | None = None
    url: BaseUrl | None = None
    bots: bool = True
    days: Days = 7
    limit: int = Field(default=200, ge=1, le=2_000)

    @model_validator(mode="after")
    def _own_token_elsewhere(self) -> Self:
        if self.url and not self.token:
            raise ConfigError("'url' needs a 'token' of its own; the bot's goes only to SLACK_API_URL", ("url",))
        return self


class PrometheusSource(SourceSpec):
    type: Literal["prometheus"] = "prometheus"
    url: BaseUrl
    query: str
    token: Token | None = None
    headers: dict[str, Text] = Field(default_factory=dict)
    allow_empty: bool = False


class IcsSource(SourceSpec):
    type: Literal["ics"] = "ics"
    url: Annotated[Url, BeforeValidator(lambda url: re.sub(r"(?i)^\s*webcals?://", "https://", str(url)))] | None = None
    path: str | None = None
    headers: dict[str, Text] = Field(default_factory=dict)
    email: Names = Field(default_factory=list)
    days: Days = 7

    @model_validator(mode="after")
    def _one_place(self) -> Self:
        if (self.url is None) == (self.path is None):
            raise ConfigError("give either 'url' or 'path'")
        return self

    @property
    def local(self) -> bool:  # type: ignore[override]
        return self.path is not None


class WebhookSource(JsonSource):
    type: Literal["webhook"] = "webhook"
    secret: Token
    auth: Literal["bearer", "hmac"] | None = None  # None: either
    signature_header: str | None = None
    limit: Limit = 1_000

    @field_validator("secret")
    @classmethod
    def _is_not_guessed(cls, secret: str) -> str:
        if len(secret) < 8 and "${" not in secret:
            raise ValueError("must be at least 8 characters; `openssl rand -hex 24` makes a good one")
        return secret

    @property
    def target(self) -> dict[str, Any]:
        return {key: value for key, value in super().target.items() if key not in ("auth", "signature_header")}


class McpSource(JsonSource):
    local = True  # its server may be a program
    templated = ("arguments",)

    type: Literal["mcp"] = "mcp"
    server: str
    tool: str
    arguments: dict[str, Any] = Field(default_factory=dict)


SOURCE_SPECS: dict[str, type[SourceSpec]] = {
    "http": HttpSource,
    "statuspage": StatuspageSource,
    "github": GithubSource,
    "sentry": SentrySource,
    "rss": RssSource,
    "imap": ImapSource,
    "sql": SqlSource,
    "command": CommandSource,
    "file": FileSource,
    "slack": SlackSource,
    "prometheus": PrometheusSource,
    "ics": IcsSource,
    "webhook": WebhookSource,
    "mcp": McpSource,
}
