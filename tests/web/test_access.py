import re
import socket
from datetime import timedelta

import pytest

from bot.web.api import acting, attention, docs, events, metrics, reading
from bot.web.gate import MAX_BODY_BYTES
from bot.web.pages import activity, agents, approvals, editor, inbox, overview, triggers
from bot.web.server import CannotListen, WebServer
from tests.web.conftest import TOKEN

CLOSED = (acting, docs, events, metrics, reading, activity, agents, editor, inbox, overview, triggers)
CLOSED += (approvals, attention)


def test_every_route_needs_the_token(dashboard):
    dashboard.start()
    wrong = dashboard.client(Authorization="Bearer not-the-token")
    routes = [(min(each.methods), re.sub(r"\{.*?\}", "1", each.path)) for part in CLOSED for each in part.router.routes]
    assert len(routes) > 50
    for client in (dashboard.stranger, wrong):
        assert {client.request(method, path).status_code for method, path in routes} == {401}
    assert dashboard.api.get("/api/triggers").json() == []


def test_healthz_is_open_under_any_host_and_says_what_is_wrong(dashboard):
    probe = dashboard.start().client(Host="probe.internal:1234")
    assert (probe.get("/healthz").json(), probe.head("/healthz").status_code) == ({"ok": True}, 200)
    dashboard.trouble = "the poller is not ticking"
    answer = probe.get("/healthz")
    assert (answer.status_code, answer.json()["problem"]) == (503, "the poller is not ticking")


def test_only_loopback_and_the_public_name_are_served(dashboard):
    dashboard.start(AMBIENT_PUBLIC_URL="https://Ambient.example.com/")
    served = {"localhost:1": 200, "[::1]:2": 200, "ambient.example.com": 200, "other.example.com": 400, "[": 400}
    served |= {"localhost.example.com": 400, "192.0.2.7": 400}
    assert {host: dashboard.api.get("/api/status", headers={"Host": host}).status_code for host in served} == served
    cookie = dashboard.stranger.post("/signin", data={"token": TOKEN}, headers={"Host": "ambient.example.com"})
    assert {"Secure", "HttpOnly", "SameSite=lax"} <= set(cookie.headers["set-cookie"].split("; "))
    assert dashboard.server.link == "https://Ambient.example.com/"


def test_the_generated_token_outlasts_a_restart_and_its_link_signs_in(dashboard, bench):
    dashboard.start(AMBIENT_TOKEN="")
    token = dashboard.server.link.partition("token=")[2]
    assert len(token) >= 32 and WebServer(bench.ambient, healthy=lambda: None).link.endswith(token)
    browser = dashboard.client(Accept="text/html")
    landed = browser.get(dashboard.server.link, follow_redirects=True)
    assert str(landed.url) == f"{dashboard.url}/" and "Today's budget" in landed.text
    assert token not in landed.text + str(browser.cookies)


def test_signing_in_leads_back_to_the_page_that_was_wanted_and_never_off_site(dashboard):
    browser = dashboard.start().client(Accept="text/html")
    assert browser.get("/activity?outcome=failed").headers["location"] == "/signin?next=%2Factivity%3Foutcome%3Dfailed"
    refused = browser.post("/signin", data={"token": "é wrong"})
    assert refused.status_code == 401 and "That is not the token" in refused.text and not browser.cookies
    leads = {"/activity?outcome=failed": "/activity?outcome=failed", "//example.com": "/", "/\\example.com": "/"}
    leads |= {"https://example.com": "/", "/\t/example.com": "/"}
    for wanted, reached in leads.items():
        assert browser.post("/signin", data={"token": f" {TOKEN}\n", "next": wanted}).headers["location"] == reached


def test_a_cookie_ends_after_thirty_days_and_cannot_be_prolonged(dashboard, clock):
    ((name, cookie),) = dashboard.start().browser.cookies.items()
    clock.advance(timedelta(days=30))
    for value in (cookie, f"9{cookie}", "", "x.y.z"):
        assert dashboard.stranger.get("/api/status", headers={"Cookie": f"{name}={value}"}).status_code == 401


def test_a_form_without_its_own_csrf_value_does_nothing(dashboard):
    dashboard.start()
    other = dashboard.client()
    other.post("/signin", data={"token": TOKEN})
    assert dashboard.browser.post("/pause").status_code == 403
    assert dashboard.browser.post("/api/pause").status_code == 403
    assert other.post("/pause", data={"csrf": dashboard.csrf}).status_code == 403
    assert dashboard.api.get("/api/status").json()["off"] is None
    assert "Paused everything" in dashboard.post("/pause").text


def test_signing_out_closes_the_pages(dashboard):
    assert dashboard.start().post("/signout").response.url.path == "/signin"
    assert dashboard.get("/").response.url.path == "/signin"


def test_a_cookie_that_was_signed_out_is_useless_in_every_process_and_others_stay_good(dashboard, bench, clock):
    ((name, first),) = dashboard.start().browser.cookies.items()
    other = dashboard.client()
    other.post("/signin", data={"token": TOKEN})
    clock.advance(timedelta(days=1))
    dashboard.get(f"/signin?token={TOKEN}")
    renewed = dashboard.browser.cookies[name]
    assert renewed != first
    dashboard.post("/signout")
    dashboard.server.stop()
    dashboard.serve(WebServer(bench.ambient, healthy=lambda: None))

    def status(cookie):
        return dashboard.client(Cookie=f"{name}={cookie}").get("/api/status").status_code

    assert [status(each) for each in (first, renewed, other.cookies[name])] == [401, 401, 200]
    signed_in = dashboard.client(Cookie=f"{name}={renewed}").post("/signin", data={"token": TOKEN})
    assert (status(signed_in.cookies[name]), status(renewed)) == (200, 401)


def test_opening_the_link_again_leaves_open_forms_good(dashboard):
    csrf = dashboard.start().csrf
    dashboard.get(f"/signin?token={TOKEN}")
    assert "Paused everything" in dashboard.post("/pause", csrf=csrf).text


def test_a_form_sent_while_signed_out_leads_back_to_its_page(dashboard):
    browser = dashboard.start().client(Accept="text/html", Referer=f"{dashboard.url}/editor/triggers")
    assert browser.post("/editor/triggers/review").headers["location"] == "/signin?next=%2Feditor%2Ftriggers"


def test_a_body_over_the_limit_is_refused_with_or_without_a_length(dashboard):
    dashboard.start()
    body = b"x" * (MAX_BODY_BYTES + 1)
    for content in (body, iter([body])):
        answer = dashboard.stranger.post("/webhooks/any", content=content)
        assert (answer.status_code, answer.json()["error"]) == (413, "The request is larger than the limit of 4 MiB.")


def test_a_port_that_is_taken_is_named(bench):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        server = WebServer(bench.start("[]\n", PORT=str(port)).ambient, healthy=lambda: None)
        with pytest.raises(CannotListen, match=f"Port {port} is taken"):
            server.start()
