import socket
from urllib.parse import unquote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.actions.proposals import ActionError, Result
from tests.standins.loopback import TricklingServer
from tests.standins.web import Response

LINES = st.text(st.characters(exclude_categories=("Cc", "Cs", "Zl", "Zp")), min_size=1, max_size=20)


def action(url, **more):
    return {"type": "http", "url": url, "params": {"x": "string"}, **more}


@settings(max_examples=30)
@given(
    value=(LINES | st.sampled_from(["a/../b?c=d#e", "a&admin=1", "%2e%2e", '", "admin": true'])).filter(
        lambda v: v.strip(".")
    )
)
def test_any_value_arrives_whole_wherever_it_lands(desk, web, value):
    body = {"lone": "{{ x }}", "within": "<{{ x }}>"}
    desk.do(action(web.url + "/q/{{ x }}/drain?name={{ x }}&n=1", json=body), x=value)
    request = web.requests[-1]
    assert [unquote(part) for part in request.path.split("/")] == ["", "q", value, "drain"]
    assert request.query == {"name": value, "n": "1"}
    assert request.json == {"lone": value, "within": f"<{value}>"}


def test_the_request_is_the_one_on_the_card(desk, web):
    url = web.route("/jobs", {"moved": 3})
    spec = action(url + "?q={{ x | urlencode }}", method="patch", headers={"X-Why": "{{ why }}"}, json={"n": "{{ n }}"})
    spec["params"] |= {"why": "text", "n": "integer"}
    prepared = desk.prepare(spec, x="a b", why="full\nX-Admin: yes", n="3")
    result = desk.perform(prepared.proposal)

    [request] = web.requests
    assert prepared.shown == f"PATCH {url}?q=a%20b\nX-Why: full X-Admin: yes\n\n{request.text}"
    assert (request.method, request.query, request.json) == ("PATCH", {"q": "a b"}, {"n": 3})
    assert (request.headers["X-Why"], request.headers["X-Admin"]) == ("full X-Admin: yes", None)
    assert request.headers["Content-Type"] == "application/json"
    assert (result.ok, result.text) == (True, 'HTTP 200 OK\n{"moved": 3}')


def test_a_header_may_hold_any_script(desk, web):
    desk.do(action(web.route("/"), headers={"Title": "{{ x }}"}), x="Größe 大")
    assert web.requests[0].headers["Title"].encode("latin-1").decode() == "Größe 大"


@pytest.mark.parametrize("value", ["", ".", ".."])
def test_a_value_cannot_lead_to_another_path(desk, value):
    with pytest.raises(ActionError, match="another resource"):
        desk.prepare(action("http://127.0.0.1/users/{{ x }}"), x=value)
    assert desk.prepare(action("http://127.0.0.1/users?under=/{{ x }}"), x=value).shown.endswith(f"=/{value}")


@pytest.mark.parametrize(
    "url", ["http://{{ x }}/a", "http://localhost{{ x }}", "http://localhost:{{ x }}/", "${BASE}{{ x }}"]
)
def test_a_value_cannot_choose_the_host(desk, url):
    desk.environ["BASE"] = "http://localhost"
    with pytest.raises(ActionError, match="host"):
        desk.prepare(action(url), x="1")


@pytest.mark.parametrize("base", ["/", "/api/", "/?queue="])
def test_a_variable_may_supply_all_that_stands_before_a_value(desk, web, base):
    desk.environ["BASE"] = web.url + base
    assert desk.prepare(action("${BASE}{{ x }}"), x="mail").shown == "POST ${BASE}mail"


def test_a_secret_is_sent_but_its_echo_is_hidden(desk, web):
    desk.environ["OPS_TOKEN"] = "opensesame"
    url = web.route("/", handler=lambda request: f"You said {request.headers['Authorization']}")
    result = desk.do(action(url, headers={"Authorization": "Bearer ${OPS_TOKEN}"}), x="")
    assert web.requests[0].headers["Authorization"] == "Bearer opensesame"
    assert result.text == "HTTP 200 OK\nYou said Bearer [secret]"


@pytest.mark.parametrize(
    ("status", "ok", "unknown"),
    [(204, True, False), (403, False, False), (429, False, False), (500, False, False), (504, False, True)],
)
def test_the_status_decides_and_nothing_is_tried_twice(desk, web, status, ok, unknown):
    result = desk.do(action(web.route("/", status=status)), x="")
    assert (result.ok, result.unknown, len(web.requests)) == (ok, unknown, 1)
    assert result.text.startswith(f"HTTP {status}")


def test_a_redirect_is_not_followed(desk, web):
    result = desk.do(action(web.route("/", status=307, headers={"Location": web.route("/other")})), x="")
    assert [request.path for request in web.requests] == ["/"]
    assert result.unknown and "/other was not followed" in result.text


def test_a_lost_answer_leaves_the_fate_unknown(desk, web):
    web.drop()
    result = desk.do(action(web.route("/")), x="")
    assert (result.ok, result.unknown, len(web.requests)) == (False, True, 1)


def test_no_answer_in_time_leaves_the_fate_unknown(desk, web):
    web.hang()
    result = desk.do(action(web.route("/"), timeout="1s"), x="")
    assert (result.unknown, result.text) == (True, "No answer came within 1 s.")


def test_a_refused_connection_is_a_plain_failure(desk):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        result = desk.do(action(f"http://127.0.0.1:{closed.getsockname()[1]}/"), x="")
    assert (result.ok, result.unknown) == (False, False)
    assert "was not sent" in result.text


def test_a_body_that_cannot_be_read_does_not_undo_the_status(desk, web):
    url = web.route("/", handler=lambda _: Response(b"not gzip", 200, {"Content-Encoding": "gzip"}))
    assert desk.do(action(url), x="").ok


def test_a_huge_answer_is_cut(desk, web):
    result = desk.do(action(web.route("/", text="x" * 3_000_000)), x="")
    assert result.ok and len(result.text) < 2600 and result.text.endswith("[cut]")


def test_headers_that_trickle_are_cut_at_four_times_the_timeout_with_the_fate_unknown(desk, web):
    fault = web.trickle()
    result = desk.do(action(web.route("/"), timeout="1s"), x="")
    assert (result.unknown, result.text) == (True, "No answer came within 4 s.")
    assert (web.wait_for(lambda: fault.hung_up), len(web.requests)) == (1, 1)


def test_a_handshake_that_trickles_means_that_it_was_not_sent(desk):
    with TricklingServer() as server:
        result = desk.do(action(f"https://127.0.0.1:{server.port}/", timeout="1s"), x="")
        assert (result.ok, result.unknown) == (False, False) and "was not sent" in result.text
        assert server.wait_for(lambda: server.fault.hung_up) == 1


def test_an_answer_may_take_longer_than_the_timeout_if_no_wait_does(desk):
    with TricklingServer(b"HTTP/1.1 204 No Content\r\nX-Slow: " + b"x" * 40 + b"\r\n\r\n") as server:  # 1.5 s
        assert desk.do(action(server.url, timeout="1s"), x="").ok


def test_a_body_that_the_deadline_cuts_does_not_undo_the_status(desk):
    with TricklingServer(b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n1;") as server:
        assert desk.do(action(server.url, timeout="1s"), x="") == Result(True, "HTTP 200 OK")
