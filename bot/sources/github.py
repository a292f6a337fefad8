"""Open issues and pull requests, and failed workflow runs, from GitHub's REST API."""

import re
from collections.abc import Iterator
from datetime import timedelta
from itertools import islice
from typing import Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from bot.config.fields import ConfigError, Names, choose
from bot.config.sources import (
    BaseUrl,
    Limit,
    Source,
    Token,
)
from bot.config.templates import render
from bot.sources.context import Context
from bot.sources.errors import SourceError
from bot.sources.items import when
from bot.sources.web import Web
from bot.store.tables import Json

MAX_PAGES = 100
SEARCH_LIMIT = 1_000  # GitHub lists no more of a search or of filtered runs
FAILURES_FOR = timedelta(days=7)

_LOGIN = re.compile(r"@?[\w\[\]-]+")
_HEADERS = {"Accept": "application/vnd.github+json", "X-GitHub-Api-Version": "2022-11-28"}
_LATEST_FIRST = {"state": "open", "sort": "updated", "direction": "desc"}
_ISSUE = ("title", "labels", "assignees", "draft")
_LISTS = {  # what each calls its items, and the fields whose change is news
    "issues": ("issues", (*_ISSUE, "comments")),
    "pulls": ("pull requests", (*_ISSUE, "reviewers")),
    "assigned": ("assigned issues and pull requests", (*_ISSUE, "comments")),
    "review_requests": ("review requests", _ISSUE),
    "failed_runs": ("failed workflow runs", ("attempt",)),
}
_OTHER_NAMES = {
    "pull_requests": "pulls",
    "prs": "pulls",
    "assigned_to_me": "assigned",
    "reviews": "review_requests",
    "failed_workflow_runs": "failed_runs",
    "failed_workflows": "failed_runs",
}


class GithubSource(Source):
    """Issues, pull requests, assignments, review requests or failed workflow runs."""

    templated = ("user",)

    type: Literal["github"] = "github"
    list_: Literal["issues", "pulls", "assigned", "review_requests", "failed_runs"] = Field(
        default="issues", description="Which list to read."
    )
    repo: str | None = Field(default=None, description="As owner/name. Optional for assigned and review_requests.")
    token: Token | None = Field(default=None, description="A token that may read issues, pull requests or actions.")
    url: BaseUrl = Field(
        default="https://api.github.com", description="For GitHub Enterprise Server, https://HOST/api/v3."
    )
    user: str | None = Field(
        default=None,
        description="Whose assignments or review requests, such as {{ person.github }}. By default, the token's.",
    )
    labels: Names = Field(default_factory=list, description="Only items with all of these labels.")
    branch: str | None = Field(default=None, description="The base branch of pulls, or the branch of failed_runs.")
    limit: Limit = Field(default=500, description="How many of the most recently updated to read.")

    @field_validator("list_", mode="before", json_schema_input_type=Literal[*_LISTS, *_OTHER_NAMES])
    @classmethod
    def _other_names(cls, name: Any) -> Any:
        return _OTHER_NAMES.get(choose(name, _OTHER_NAMES) or "", name)

    @field_validator("user")
    @classmethod
    def _login_or_template(cls, user: str) -> str:
        if not (re.fullmatch(r"@?[\w${}:\[\]-]+", user) or "{{" in user):
            raise ValueError('must be a login, or a template such as "{{ person.github }}"')
        return user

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

    @property
    def item_noun(self) -> str:  # type: ignore[override]
        return _LISTS[self.list_][0]

    @property
    def tracked_fields(self) -> tuple[str, ...]:  # type: ignore[override]
        return _LISTS[self.list_][1]

    def login(self, context: Context) -> str | None:
        """Whose items are searched for. None for the token's, which a person's account never stands for."""
        if context.person is None:
            return None if (written := render(self.user or "me", context.values).lstrip("@")) == "me" else written
        login = render(self.user or "", context.values).strip()
        if not _LOGIN.fullmatch(login):
            raise SourceError(f"its user came out as '{login}', which is not a GitHub login")
        return login.lstrip("@")

    def whose_items(self, context: Context) -> str | None:
        if self.list_ not in ("assigned", "review_requests"):
            return None
        login = self.login(context)
        return f"the GitHub user {login}" if login else "the GitHub account that the source's token belongs to"

    def read(self, context: Context) -> list[Json]:
        limit = self.limit if self.list_ in ("issues", "pulls") else min(self.limit, SEARCH_LIMIT - 1)
        items = list(islice(getattr(_Lists(self, context), self.list_)(), limit + 1))
        if len(items) > limit:
            context.leave_out(f"there are more {self.item_noun} than its limit of {limit:,}")
        return items[:limit]


class _Lists:
    """One method for each value of `list`."""

    def __init__(self, spec: GithubSource, context: Context) -> None:
        self._spec, self._context = spec, context
        self._web = Web(context, spec.url, _HEADERS, spec.token)

    def issues(self) -> Iterator[Json]:
        params = {**_LATEST_FIRST, "labels": ",".join(self._spec.labels) or None}
        issues = self._pages(f"repos/{self._spec.repo}/issues", params)
        return (self._issue(issue) for issue in issues if "pull_request" not in issue)

    def pulls(self) -> Iterator[Json]:
        wanted = {label.casefold() for label in self._spec.labels}
        for pull in self._pages(f"repos/{self._spec.repo}/pulls", {**_LATEST_FIRST, "base": self._spec.branch}):
            item = self._issue(pull)
            if wanted <= {label.casefold() for label in item["labels"]}:
                teams = [team["slug"] for team in pull.get("requested_teams") or []]
                yield item | {
                    "kind": "pull",
                    "reviewers": sorted([*_logins(pull.get("requested_reviewers")), *teams]),
                    "branch": (pull.get("head") or {}).get("ref"),
                    "base": (pull.get("base") or {}).get("ref"),
                }

    def assigned(self) -> Iterator[Json]:
        for kind in ("issue", "pull-request"):  # a search must name one of them
            yield from self._search(kind, "assignee")

    def review_requests(self) -> Iterator[Json]:
        return self._search("pull-request", "review-requested")

    def failed_runs(self) -> Iterator[Json]:
        # A day, not a time, so that the address and with it the ETag last.
        params = {
            "status": "failure",
            "branch": self._spec.branch,
            "created": f">={(self._context.now - FAILURES_FOR).date()}",
        }
        for run in self._pages(f"repos/{self._spec.repo}/actions/runs", params, "workflow_runs"):
            yield {
                "id": run["id"],
                "title": f"{run.get('name') or 'A workflow'} failed on {run.get('head_branch')}",
                "workflow": run.get("name"),
                "summary": run.get("display_title"),
                "repo": self._spec.repo,
                "branch": run.get("head_branch"),
                "commit": run.get("head_sha"),
                "event": run.get("event"),
                "author": (run.get("actor") or {}).get("login"),
                "attempt": run.get("run_attempt", 1),
                "created_at": when(run.get("created_at")),
                "url": run["html_url"],
            }

    def _search(self, kind: str, role: str) -> Iterator[Json]:
        spec = self._spec
        terms = [f"is:{kind}", "is:open", "archived:false", f"{role}:{spec.login(self._context) or '@me'}"]
        terms += [f"repo:{spec.repo}"] if spec.repo else []
        terms += ['label:"{}"'.format(label.replace('"', r"\"")) for label in spec.labels]
        return map(self._issue, self._pages("search/issues", {"q": " ".join(terms), "sort": "updated"}, "items"))

    def _pages(self, path: str, params: Json, key: str | None = None) -> Iterator[Json]:
        reply = self._web.get(f"{self._spec.url}/{path}", {**params, "per_page": 100})
        for _ in range(MAX_PAGES):
            page = reply.json()
            if key and page.get("incomplete_results"):
                raise SourceError("GitHub's search ran out of time, and found only a part")
            entries = page[key] if key else page
            if not isinstance(entries, list):
                raise SourceError("the reply is not a list from GitHub's API; check 'url'")
            yield from entries
            if not (link := reply.next_link):
                return
            reply = self._web.get(self._web.next_page(reply, link["url"]))
        raise SourceError(f"it has more than the limit of {MAX_PAGES} pages")

    def _issue(self, issue: Json) -> Json:
        repo = self._spec.repo or issue["repository_url"].rpartition("/repos/")[2]
        return {
            "id": f"{repo}#{issue['number']}",
            "title": issue["title"],
            "kind": "pull" if "pull_request" in issue else "issue",
            "repo": repo,
            "number": issue["number"],
            "author": (issue.get("user") or {}).get("login"),
            "labels": sorted(label["name"] for label in issue.get("labels") or []),
            "assignees": _logins(issue.get("assignees")),
            "draft": bool(issue.get("draft")),
            **({"comments": issue["comments"]} if "comments" in issue else {}),
            "body": self._context.excerpt(issue.get("body"), 300),
            "created_at": when(issue.get("created_at")),
            "updated_at": when(issue.get("updated_at")),
            "url": issue["html_url"],
        }


def _logins(users: list[Json] | None) -> list[str]:
    return sorted(user["login"] for user in users or [] if user)
