import shutil
import ssl
import subprocess

import pytest

from bot.actions.proposals import ActionError, Result, revise
from tests.approvals.smtp import MailServer
from tests.standins.loopback import Fault

PARAMS = {"to": "ada@example.com", "subject": "Hello", "body": "Hi"}


def action(port=25, **more):
    return {
        "type": "email",
        "host": "127.0.0.1",
        "port": port,
        "security": "none",
        "from": "Ops <ops@example.com>",
        "to": "{{ to }}",
        "subject": "Re: {{ subject }}",
        "body": "{{ body }}",
        "params": {"to": "string", "subject": "text", "body": "text"},
        **more,
    }


@pytest.fixture
def server():
    with MailServer() as server:
        yield server


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    """A server's TLS context, and the file that makes a client trust it."""
    if not shutil.which("openssl"):
        pytest.skip("openssl is not installed")
    cert, key = (tmp_path_factory.mktemp("tls") / name for name in ("cert.pem", "key.pem"))
    options = "req -x509 -newkey rsa:2048 -nodes -subj /CN=stand-in -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(["openssl", *options.split(), "-out", cert, "-keyout", key], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(cert, key)
    return context, cert


def test_the_mail_is_the_one_on_the_card(desk, server):
    subject, body = "Größe " * 30 + "\nBcc: eve@example.com", "Grüße,\n.\nQUIT\n" + "long " * 400 + "\n"
    spec = action(server.port, cc="boss@example.com", inReplyTo="a1@example.com")
    prepared = desk.prepare(spec, to='"Ärger, Ada" <ada@example.com>', subject=subject, body=body)
    result = desk.perform(prepared.proposal)

    [(recipients, mail)] = server.mails
    assert recipients == ["ada@example.com", "boss@example.com"]
    assert (mail["Bcc"], mail.get_content()) == (None, body)
    assert mail["In-Reply-To"] == mail["References"] == "<a1@example.com>"
    assert mail["Date"] and mail["Message-ID"].endswith("@example.com>")
    for name in ("From", "To", "Cc", "Subject"):
        assert f"\n{name}: {mail[name]}\n" in prepared.shown
    assert prepared.shown.endswith(f"\n\n{body}")
    assert (result.ok, result.text) == (True, "Sent to ada@example.com, boss@example.com")


@pytest.mark.parametrize(
    ("to", "recipient"),
    [
        ("Ada K. Lovelace <ada@example.com>", "ada@example.com"),
        (" o'hara+x@example.com ", "o'hara+x@example.com"),
        ("ada@bücher.example", "ada@xn--bcher-kva.example"),
    ],
)
def test_addresses_are_taken_as_people_write_them(desk, server, to, recipient):
    assert desk.do(action(server.port), **PARAMS | {"to": to}).ok
    assert server.mails[0][0] == [recipient]


@pytest.mark.parametrize(
    "to",
    [
        "ada@example.com, eve@example.com",
        "ada@example.com; eve@example.com",
        "ada@example.com eve@example.com",
        "all: ada@example.com, eve@example.com;",
        "ada@example.com <eve@example.com>",
        "ada@example.com\nBcc: eve@example.com",
        "=?utf-8?q?eve?=@example.com",
        "ada",
        "ada@",
        "",
    ],
)
def test_a_value_names_exactly_one_recipient_also_in_an_edit(desk, to):
    with pytest.raises(ActionError):
        desk.prepare(action(), **PARAMS | {"to": to})
    prepared = desk.prepare(action(), **PARAMS)
    with pytest.raises(ActionError):
        revise(prepared.title, prepared.proposal, {"to": to})


def test_a_subject_cannot_carry_encoded_text(desk):
    with pytest.raises(ActionError, match="encoded word"):
        desk.prepare(action(), **PARAMS | {"subject": "=?utf-8?q?a=0ABcc:_eve@example.com?="})


def test_variables_may_name_the_server_and_the_people(desk, server):
    desk.environ |= {"SMTP_PORT": str(server.port), "ME": "me@example.com", "TEAM": "a@example.com, b@example.com"}
    prepared = desk.prepare(action("${SMTP_PORT}", cc="${TEAM}") | {"from": "${ME}"}, **PARAMS)
    shown, proposal = revise(prepared.title, prepared.proposal, {"body": "Edited"})
    assert "Cc: ${TEAM}" in shown and desk.perform(proposal).ok
    assert server.mails[0][0] == ["ada@example.com", "a@example.com", "b@example.com"]
    assert server.mails[0][1].get_content() == "Edited\n"


@pytest.mark.parametrize("security", ["starttls", "ssl"])
def test_the_password_goes_only_over_tls_to_a_trusted_server(desk, certificate, monkeypatch, security):
    context, cert = certificate
    desk.environ["SMTP_PASSWORD"] = "opensesame"
    with MailServer(context, implicit=security == "ssl") as server:
        spec = action(server.port, security=security, user="ops", password="${SMTP_PASSWORD}")
        assert "CERTIFICATE_VERIFY_FAILED" in desk.do(spec, **PARAMS).text
        assert not server.logins
        monkeypatch.setenv("SSL_CERT_FILE", str(cert))
        assert desk.do(spec, **PARAMS).ok
    assert server.logins == [("ops", "opensesame", True)]


def test_a_server_without_starttls_gets_nothing(desk, server):
    result = desk.do(action(server.port, security="starttls", user="ops", password="opensesame"), **PARAMS)
    assert "STARTTLS" in result.text
    assert not (result.ok or result.unknown or server.logins or server.mails)


@pytest.mark.parametrize(
    ("step", "answer", "cause"),
    [
        ("AUTH", "535 opensesame is wrong", "535 [secret] is wrong"),
        ("RCPT TO:<boss", "550 no such user", "refused boss@example.com: 550 no such user"),
        ("MAIL", None, "closed"),
        ("DATA", "451 later", "451 later"),
        (".", "554 spam", "554 spam"),
    ],
)
def test_a_refusal_at_any_step_means_that_nothing_was_sent(desk, server, step, answer, cause):
    server.refuse[step] = answer
    result = desk.do(action(server.port, cc="boss@example.com", user="ops", password="opensesame"), **PARAMS)
    assert (result.ok, result.unknown, len(server.mails)) == (False, False, int(step == "."))
    assert result.text.startswith("Nothing was sent") and cause in result.text


def test_a_lost_confirmation_leaves_the_fate_unknown(desk, server):
    server.refuse["."] = None
    assert desk.do(action(server.port), **PARAMS).unknown
    assert len(server.mails) == 1


def test_a_rude_goodbye_does_not_undo_the_mail(desk, server):
    server.refuse["QUIT"] = None
    assert desk.do(action(server.port), **PARAMS).ok


@pytest.mark.parametrize(
    ("step", "ok", "unknown", "text"),
    [
        ("MAIL", False, False, "Nothing was sent: it took longer than 4 s"),
        (".", False, True, "The server did not confirm the mail: it took longer than 4 s"),
        ("QUIT", True, False, "Sent to ada@example.com"),
    ],
)
def test_an_answer_that_trickles_is_cut_at_four_times_the_timeout(desk, server, step, ok, unknown, text):
    server.refuse[step] = Fault("*", "trickle")
    assert desk.do(action(server.port, timeout="1s"), **PARAMS) == Result(ok, text, unknown)
