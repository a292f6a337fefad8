"""GitHub, Sentry, Prometheus and feeds, against replies in the shape that their documentation gives."""

import pytest

from tests.standins.web import json_response

MAINTENANCE = "<html><body>Back soon</body></html>"


def issue(number, **fields):
    return {
        "number": number,
        "title": f"Issue {number}",
        "html_url": f"https://github.com/acme/api/issues/{number}",
        "repository_url": "https://api.github.com/repos/acme/api",
        "user": None,
        "body": None,
        "labels": [],
        "updated_at": "2027-01-04T07:00:00Z",
        **fields,
    }


@pytest.fixture
def github(web):
    return {"type": "github", "url": web.url, "repo": "acme/api", "token": "${TOKEN}"}


def test_github_issues_leave_out_pull_requests_and_span_pages(desk, web, github):
    link = {"Link": f'<{web.url}/repositories/1/issues?page=2>; rel="next", <{web.url}/x>; rel="last"'}
    web.route("/repos/acme/api/issues", [issue(1), issue(2, pull_request={})], headers=link)
    web.route("/repositories/1/issues", [issue(3), issue(4)])
    look = desk.look(github)
    assert [item["id"] for item in look.items] == ["acme/api#1", "acme/api#3", "acme/api#4"]
    assert look.complete and "updated_at" not in look.track
    assert {request.headers["Authorization"] for request in web.requests} == {f"Bearer {desk.environ['TOKEN']}"}
    cut = desk.look(github | {"limit": 2})
    assert (len(cut.items), cut.complete, cut.problems) == (2, False, ["there are more issues than its limit of 2"])
    web.fail("/repositories/1/issues", 502)
    assert "502" in str(desk.failure(github))


def test_github_pulls_are_filtered_by_label_and_name_their_reviewers(desk, web, github):
    wanted = issue(
        1, labels=[{"name": "Ready"}], requested_reviewers=[{"login": "ann"}], requested_teams=[{"slug": "core"}]
    )
    web.route("/repos/acme/api/pulls", [wanted, issue(2)])
    [item] = desk.items(github | {"list": "pulls", "labels": "ready", "branch": "main"})
    assert (item["kind"], item["reviewers"], web.requests[0].query["base"]) == ("pull", ["ann", "core"], "main")


def test_github_searches_name_one_kind_each(desk, web, github):
    web.route("/search/issues", handler=lambda _: {"incomplete_results": False, "items": [issue(len(web.requests))]})
    del github["repo"]
    assert desk.ids(github | {"list": "assigned"}) == ["acme/api#1", "acme/api#2"]
    desk.look(github | {"list": "review-requests", "user": "@ann", "repo": "acme/api"})
    assert [request.query["q"] for request in web.requests] == [
        "is:issue is:open archived:false assignee:@me",
        "is:pull-request is:open archived:false assignee:@me",
        "is:pull-request is:open archived:false review-requested:ann repo:acme/api",
    ]


def test_a_github_search_that_found_only_a_part_is_a_failure(desk, web, github):
    web.route("/search/issues", {"incomplete_results": True, "items": []})
    assert "only a part" in str(desk.failure(github | {"list": "review_requests"}))


def test_github_lists_the_failed_runs_of_the_last_week(desk, web, github):
    run = {"id": 9, "name": "CI", "head_branch": "main", "run_attempt": 2, "html_url": "https://github.com/r/9"}
    web.route("/repos/acme/api/actions/runs", {"total_count": 1, "workflow_runs": [run]})
    [item] = desk.items(github | {"list": "failed_runs"})
    assert (item["id"], item["title"], item["attempt"]) == ("9", "CI failed on main", 2)
    assert web.requests[0].query == {"status": "failure", "created": ">=2026-12-28", "per_page": "100"}


def test_sentry_gives_new_and_regressed_issues_across_pages(desk, web):
    def answer(request):
        regressed, first = "is:regressed" in request.query["query"], "cursor" not in request.query
        number = 1 if regressed else 2 if first else 3
        link = f'<https://region.invalid/x>; rel="next"; results="{str(number == 2).lower()}"; cursor="0:100:0"'
        return json_response([{"id": str(number), "title": "TypeError", "count": "12"}], headers={"Link": link})

    web.route("/api/0/organizations/acme/issues/", handler=answer)
    look = desk.look({"type": "sentry", "url": web.url, "org": "acme", "project": "web", "token": "${TOKEN}"})
    seen = [(item["id"], item["status"], item["count"]) for item in look.items]
    assert (seen, look.track) == ([("1", "regressed", 12), ("2", "new", 12), ("3", "new", 12)], ["status"])
    assert web.requests[-1].query["query"] == "is:unresolved is:new project:web"
    assert web.requests[-1].query["cursor"] == "0:100:0"


def prometheus(web, kind, result, **extra):
    web.route("/api/v1/query", {"status": "success", "data": {"resultType": kind, "result": result}, **extra})
    return {"type": "prometheus", "url": web.url, "query": 'up{job=~"a|b"} + 1'}


def test_prometheus_gives_an_item_for_each_series(desk, web):
    series = [
        {"metric": {"__name__": "up", "job": "a", "id": "x"}, "value": [1, "2"]},
        {"metric": {}, "value": [1, "NaN"]},
    ]
    first, second = desk.items(prometheus(web, "vector", series))
    assert (first["id"], first["job"], first["value"]) == ('up{id="x",job="a"}', "a", 2)
    assert second["value"] is None
    assert web.requests[0].query == {"query": 'up{job=~"a|b"} + 1'}
    assert desk.items(prometheus(web, "scalar", [1, "0.5"]))[0]["value"] == 0.5


def test_an_empty_metric_is_a_failure_unless_it_is_allowed(desk, web):
    assert "no series" in str(desk.failure(prometheus(web, "vector", [])))
    assert desk.items(prometheus(web, "vector", []) | {"allowEmpty": True}) == []
    partial = prometheus(web, "vector", [], warnings=["a shard is down"]) | {"allowEmpty": True}
    assert "a shard is down" in str(desk.failure(partial))
    assert "not a range" in str(desk.failure(prometheus(web, "matrix", [])))


RSS = """<?xml version="1.0" encoding="ISO-8859-1"?><rss version="2.0"><channel><title>News</title>
<item><guid isPermaLink="false">a</guid><title>Café &amp; bar</title><link>/a</link>
<pubDate>Mon, 04 Jan 2027 09:00:00 +0200</pubDate>
<description>&lt;p&gt;One&lt;/p&gt;&lt;script&gt;x()&lt;/script&gt;&lt;p&gt;two&lt;/p&gt;</description></item>
<item><title>Q & A</title></item></channel></rss>"""
ATOM = """<feed xmlns="http://www.w3.org/2005/Atom"><entry><id>tag:1</id><title>List&lt;T&gt;</title>
<link href="https://example.com/1"/><updated>2027-01-04T07:00:00Z</updated></entry></feed>"""


def test_a_feed_is_read_in_its_own_encoding_even_if_a_little_malformed(desk, web):
    url = web.route("/feed", text=RSS.encode("latin-1"), headers={"Content-Type": "application/rss+xml"})
    look = desk.look({"type": "rss", "url": url})
    first, second = look.items
    assert (first["id"], first["title"], first["summary"]) == ("a", "Café & bar", "One two")
    assert (first["url"], first["published_at"]) == (f"{web.url}/a", "2027-01-04T07:00:00Z")
    assert (second["title"], look.complete) == ("Q & A", False)


def test_an_atom_title_that_is_text_stays_as_written(desk, web):
    [item] = desk.items({"type": "rss", "url": web.route("/feed", text=ATOM)})
    assert (item["id"], item["title"], item["published_at"]) == ("tag:1", "List<T>", "2027-01-04T07:00:00Z")


@pytest.mark.parametrize(
    ("text", "cause"),
    [(RSS[:330], "cut off"), (f'<!DOCTYPE r [<!ENTITY a "{"x" * 500}">]>{ATOM}', "entity")],
    ids=["cut", "entity"],
)
def test_a_damaged_feed_is_a_failure(desk, web, text, cause):
    assert cause in str(desk.failure({"type": "rss", "url": web.route("/feed", text=text)}))


def test_a_feed_that_answers_with_a_file_name_does_not_get_that_file_read(desk, web, tmp_path):
    (tmp_path / "own.xml").write_text(ATOM)
    assert "not an RSS" in str(desk.failure({"type": "rss", "url": web.route("/f", text=str(tmp_path / "own.xml"))}))


@pytest.mark.parametrize("body", [MAINTENANCE, "", '{"message": "maintenance"}', "null", "[1]"])
@pytest.mark.parametrize(
    "keys",
    [
        {"type": "github", "repo": "a/b"},
        {"type": "github", "repo": "a/b", "list": "failed_runs"},
        {"type": "sentry", "org": "a", "token": "${TOKEN}"},
        {"type": "prometheus", "query": "up"},
        {"type": "slack", "channel": "C0OPS", "token": "${TOKEN}"},
        {"type": "rss"},
        {"type": "ics"},
    ],
    ids=lambda keys: keys["type"],
)
def test_another_page_that_answers_200_is_never_an_empty_list(desk, web, keys, body):
    web.fail("*", 200, text=body, times=None)
    assert desk.failure({**keys, "url": web.url}).retry_at is None
