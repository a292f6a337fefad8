"""A digest is told what has left its lists."""

import json

import pytest

from bot.agent import memory
from bot.runs import forgetting
from bot.sources.endings import MAX_ASKED
from bot.store.tables import Approval, Cursor, Fact, Skill
from tests.standins.github import BASE, GitHub
from tests.standins.sentry import PATH, Sentry
from tests.standins.web import json_response

PRS = '{type: http, url: "${WEB}/prs"}'
PULLS = '{type: github, repo: acme/api, list: pulls, url: "${WEB}"}'
LOGIN = {"id": 1, "title": "Fix login", "url": "https://example.com/1", "state": "open"}
SSO = {"id": 2, "title": "Add SSO", "url": "https://example.com/2", "state": "open"}


def digest(source=PRS, more=""):
    return f"""
        actions: {{nudge: {{type: http, url: "${{WEB}}/nudge", params: {{id: string}}}}}}
        sources: {{prs: {source}, other: {{type: http, url: "${{WEB}}/other"}}}}
        triggers: [{{name: digest, type: cron, schedule: "0 9 * * *", sources: [prs, other], {more}}}]
    """


@pytest.fixture
def bench(bench):
    bench.feed("prs", [LOGIN, SSO])
    bench.feed("other", [])
    return bench


def shown(request):
    """What the model is told of each item: how it left, by title; None if it is unchanged."""
    lines = [json.loads(line) for line in request.prompt.splitlines() if line.startswith(('{"left', '{"item'))]
    return {line["item"].get("title") or line["item"]["name"]: line.get("left") for line in lines}


def marks(bench):
    return bench.rows(Cursor, Cursor.source == "prs")[0].state


def test_it_hears_at_its_next_run_and_once_with_title_and_link_also_after_a_restart(bench):
    bench.start(digest('{type: http, url: "${WEB}/prs", track: state}')).run_until("09:00")
    bench.feed("prs", [SSO])
    bench.model.queue("Nothing needs you.")
    bench.restart().run_for("4d")
    _, second, *later = bench.model.requests
    assert shown(second) == {"Fix login": "no longer listed", "Add SSO": None} and LOGIN["url"] in second.prompt
    assert [shown(request) for request in later] == [{"Add SSO": None}] * 3
    assert "[Fix login](" in bench.posts()[1] and "(no longer listed)" in bench.posts()[1]  # the model left it out
    assert list(marks(bench)) == ["2"]


def test_a_plain_digest_tells_them_briefly(bench):
    bench.feed("prs", [SSO, LOGIN, *({"id": n, "title": f"Change {n}"} for n in range(3, 15))])
    bench.start(digest(), model=False).run_until("09:00")
    assert marks(bench)["1"]["listed"] == {}  # what its fields hold is not kept twice
    bench.feed("prs", [SSO])
    bench.run_for("2d")
    _, second, third = bench.posts()
    (line,) = (line for line in second.splitlines() if "Fix login" in line)
    assert line.startswith("**Left prs**: [Fix login](") and line.endswith("(no longer listed); and 3 more")
    assert "Left" not in third and bench.runs()[1].reason.endswith("none new or changed, 13 no longer listed")


@pytest.mark.parametrize(("days_away", "is_news"), [(2, False), (3, True)])
def test_its_return_is_news_only_after_three_looks(bench, days_away, is_news):
    bench.start(digest(), model=False).run_until("09:00")
    bench.feed("prs", [SSO])
    bench.run_for(f"{days_away}d")
    bench.feed("prs", [LOGIN, SSO])
    bench.run_for("1d")
    assert "Fix login" in bench.posts()[-1] and ("(new)" in bench.posts()[-1]) == is_news


@pytest.mark.parametrize("doubt", ["cut", "last_run", "unreadable"])
def test_absence_means_nothing_in_a_look_that_is_not_complete(bench, doubt):
    github = GitHub(bench.web)
    github.pull()
    sources = {"cut": PULLS.replace('}"}', '}", limit: 1}'), "last_run": PRS.replace("/prs", "/prs?t={{ last_run }}")}
    bench.start(digest(sources.get(doubt, PRS)), model=False).run_until("09:00")
    github.pull()
    bench.feed("prs", [SSO], status=500 if doubt == "unreadable" else 200)
    bench.run_for("1d")
    assert len(bench.posts()) == 2 and "Left" not in bench.posts()[1]


def test_a_released_cursor_announces_nothing_old_and_learns_its_names(bench):
    bench.start(digest(), model=False).run_until("09:00")
    with bench.db.write() as session:
        cursor = session.get(Cursor, (bench.trigger("digest").id, "prs"))
        cursor.state = {key: {"fields": mark["fields"], "all": True} for key, mark in cursor.state.items()}
    bench.feed("prs", [SSO])
    bench.run_for("1d")
    bench.feed("prs", [])
    bench.run_for("1d")
    _, second, third = bench.posts()
    assert "Fix login" not in second + third and "(new)" not in second and "**Left prs**: [Add SSO]" in third


@pytest.mark.parametrize(
    "more",
    [
        "message: \"{{ items | map(attribute='title') | join }}\"",
        'propose: {action: nudge, with: {id: "{{ item.id }}"}}',
    ],
)
def test_templates_and_cards_get_no_item_that_has_left(bench, more):
    bench.start(digest(more=more), model=False).run_until("09:00")
    before, cards = len(bench.posts()), len(bench.rows(Approval))
    assert "Fix login" in str(bench.posts())
    bench.feed("prs", [SSO])
    bench.run_for("1d")
    assert "Fix login" not in str(bench.posts()[before:]) and len(bench.rows(Approval)) == cards


def test_those_that_do_not_fit_wait_beyond_three_looks_and_each_is_told_once(bench):
    titles = [f"Change {n} " + "of a long name " * 10 + "here" for n in range(60)]
    bench.feed("prs", [{"id": n, "title": title} for n, title in enumerate(titles)])
    bench.start(digest(more="budgetUsd: 0")).run_until("09:00")
    bench.feed("prs", [])
    bench.reload(digest(more="budgetUsd: 0.024"))
    bench.run_for("9d")
    told = [list(shown(request)) for request in bench.model.requests]
    assert told[3] and [title for run in told for title in run] == titles and marks(bench) == {}


def test_a_run_that_fails_loses_none(bench):
    bench.start(digest(more="catchUp: 1m")).run_until("09:00")
    bench.feed("prs", [SSO])
    bench.model.queue(*[""] * 1)
    bench.run_for("2d")
    assert bench.outcomes() == ["posted", "failed", "posted"]
    assert shown(bench.model.requests[-1])["Fix login"] == "no longer listed"


def test_github_says_which_were_merged_and_which_closed(bench):
    github = GitHub(bench.web)
    merged, closed, relabelled, _ = (github.pull(labels=["ready"]) for _ in range(4))
    bench.start(digest(PULLS.replace("list:", "labels: ready, list:"))).run_until("09:00")
    github.close(merged, merged=True)
    github.close(closed, merged=False)
    github.pulls[relabelled]["labels"] = []
    bench.model.queue("#1 was merged.")
    bench.run_for("2d")
    assert shown(bench.model.requests[1]) == {
        "Change 1": "merged",
        "Change 2": "closed",
        "Change 3": "no longer listed, but still open",
        "Change 4": None,
    }
    assert "acme/api/pull/1" in bench.posts()[1] and len(bench.web.requests_to(f"{BASE}/pulls/1")) == 1


def test_github_says_how_issues_ended_though_one_is_not_found(bench):
    issues = [
        {"number": n, "title": f"Bug {n}", "html_url": f"https://github.com/acme/api/issues/{n}"} for n in (1, 2, 3)
    ]
    bench.web.route(f"{BASE}/issues", issues)
    bench.start(digest(PULLS.replace("pulls", "issues"))).run_until("09:00")
    bench.web.route(f"{BASE}/issues", [])
    bench.web.route(f"{BASE}/issues/2", {"message": "This issue was deleted"}, status=410)
    bench.web.route(f"{BASE}/issues/3", issues[2] | {"state": "closed", "state_reason": "not_planned"})
    bench.run_for("1d")
    assert list(shown(bench.model.requests[1]).values()) == ["no longer listed", "deleted", "closed as not planned"]


@pytest.mark.parametrize(("trouble", "asked", "known"), [(None, MAX_ASKED, MAX_ASKED), (500, 1, 0), ("junk", 1, 0)])
def test_asking_how_they_ended_is_bounded_and_never_fails_the_look(bench, trouble, asked, known):
    github = GitHub(bench.web)
    numbers = [github.pull() for _ in range(MAX_ASKED + 5)]
    bench.start(digest(PULLS)).run_until("09:00")
    for number in numbers:
        github.close(number, merged=True)
        if trouble:
            bench.web.route(f"{BASE}/pulls/{number}", [], status=200 if trouble == "junk" else trouble)
    bench.run_for("1d")
    changes = list(shown(bench.model.requests[1]).values())
    assert changes == ["merged"] * known + ["no longer listed"] * (len(numbers) - known)
    assert sum(len(bench.web.requests_to(f"{BASE}/pulls/{number}")) for number in numbers) == asked
    assert "Could not read" not in bench.posts()[1]


def test_what_ages_out_of_the_list_of_merged_pull_requests_is_not_told(bench):
    github = GitHub(bench.web)
    github.close(github.pull(), merged=True)
    bench.start(digest(PULLS.replace("pulls", "merged")), model=False).run_for("9d")
    assert "Change 1" in bench.posts()[0] and "Change 1" not in bench.posts()[-1] and "Left" not in str(bench.posts())


def test_sentry_says_which_were_resolved(bench):
    sentry = Sentry(bench.web)
    ends = {
        "KeyError": ("resolved", None),
        "Timeout": ("ignored", "archived_forever"),
        "OOM": ("unresolved", "ongoing"),
    }
    keys = {title: sentry.error(title) for title in ends}
    bench.start(digest('{type: sentry, org: acme, token: sentry-token, url: "${WEB}"}')).run_until("09:00")
    for title, key in keys.items():
        sentry.issues[key] |= dict(zip(("status", "substatus"), ends[title], strict=True))
        bench.web.route(f"{PATH}{key}/", handler=lambda _, key=key: json_response(sentry.issues[key]))
    bench.run_for("1d")
    expected = {"KeyError": "resolved", "Timeout": "archived", "OOM": "no longer listed, but still unresolved"}
    assert shown(bench.model.requests[1]) == expected


def test_an_incident_stays_on_its_page_and_is_told_as_resolved(bench):
    page = bench.web.statuspage("/cdn")
    incident = page.open("Slow edges")
    bench.start(digest('{type: statuspage, url: "${WEB}/cdn"}'), model=False).run_until("09:00")
    page.resolve(incident)
    bench.run_for("2d")
    assert ["→ resolved" in post for post in bench.posts()] == [False, True, False]


TABLE = "- {name: digest, type: cron, schedule: '0 9 * * *', sources: [%s], channel: '%s'}"


def test_a_forgotten_fact_is_not_told_as_having_left(bench):
    bench.start(TABLE % ("memory", "owner"), model=False)
    with bench.db.write() as session:
        memory.remember(session, bench.clock.now(), "Ana is leaving in May")
    bench.run_until("09:00")
    with bench.db.write() as session:
        forgetting.forget(session, bench.clock.now(), session.get(Fact, 1))
    bench.run_for("1d")
    assert ["Ana is leaving" in post for post in bench.posts()] == [True, False]


@pytest.mark.parametrize(("place", "is_named"), [("owner", True), ("#ops", False)])
def test_a_private_row_is_not_named_where_the_digest_has_moved(bench, place, is_named):
    bench.start(TABLE % ("skill_drafts", "owner"), model=False, slack=True, AMBIENT_OWNER="UOWNER")
    with bench.db.write() as session:
        now = bench.clock.now()
        session.add(
            Skill(name="layoffs", description="…", body="…", status="draft", private_to="UOWNER", created_at=now)
        )
    bench.run_until("09:00")
    if is_named:
        with bench.db.write() as session:
            session.get(Skill, 1).status = "active"
    bench.reload(TABLE % ("skill_drafts", place))
    bench.run_for("1d")
    assert ["layoffs" in post for post in bench.posts()] == [True, is_named]
