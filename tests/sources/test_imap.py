from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.standins.imap import ImapServer

MAIL = (
    """From: =?utf-8?q?Zo=C3=AB?= <zoe@example.com>
To: me@example.com
Subject: =?utf-8?b?UmVmdW5kIOKCrDU=?=
 please
Message-ID: <1@example.com>
Date: Thu, 01 Jan 1970 00:00:00 +0000
Content-Type: multipart/mixed; boundary=b

--b
Content-Type: text/html; charset=iso-8859-1
Content-Transfer-Encoding: quoted-printable

<style>p {}</style><p>Ol=E1</p><p>Thanks</p>
--b
Content-Type: application/pdf

"""
    + ("QUJD" * 19 + "\n") * 1_000
)


@pytest.fixture
def imap():
    with ImapServer() as server:
        yield server


def test_a_mail_is_read_and_not_marked(desk, imap, clock):
    mail = imap.add(MAIL, clock.now(), "\\Flagged")
    [item] = desk.items(imap.source)
    assert item | {"id": ""} == {
        "id": "",
        "subject": "Refund €5 please",
        "from": "Zoë <zoe@example.com>",
        "from_address": "zoe@example.com",
        "reply_to": "zoe@example.com",
        "to": "me@example.com",
        "date": "2027-01-04T08:00:00Z",
        "message_id": "<1@example.com>",
        "body": "Olá Thanks",
        "seen": False,
        "answered": False,
        "flagged": True,
    }
    assert mail.flags == {"\\Flagged"}
    assert 'EXAMINE "INBOX"' in imap.commands


def test_a_mail_is_downloaded_once_but_its_flags_stay_current(desk, imap, clock):
    mail = imap.add(MAIL, clock.now())
    desk.look(imap.source)
    mail.flags.add("\\Answered")
    assert desk.items(imap.source)[0]["answered"]
    assert sum("BODY" in command for command in imap.commands) == 1


def test_a_rebuilt_folder_is_not_all_new(desk, imap, clock):
    mail = imap.add(MAIL, clock.now())
    before = desk.ids(imap.source)
    imap.validity, mail.uid = 2, 40
    assert desk.ids(imap.source) == before


def test_only_recent_matches_are_listed_newest_first(desk, imap, clock):
    imap.folder = "Entw&APw-rfe &- Co"
    imap.add("Subject: old\n\n", clock.now() - timedelta(days=8))
    imap.add("Subject: read\n\n", clock.now(), "\\Seen")
    for subject in "ab":
        imap.add(f"Subject: {subject}\n\n", clock.now())
    source = imap.source | {"search": "UNSEEN", "folder": "Entwürfe & Co"}
    assert [item["subject"] for item in desk.items(source)] == ["b", "a"]
    cut = desk.look(source | {"limit": 1})
    assert (len(cut.items), cut.complete, len(cut.problems)) == (1, False, 1)


def test_what_goes_wrong_is_named(desk, imap, clock):
    assert desk.items(imap.source) == []
    assert "Invalid credentials" in str(desk.failure(imap.source | {"password": "wrong-one"}))
    assert "'Junk' cannot be opened" in str(desk.failure(imap.source | {"folder": "Junk"}))
    assert "TLS" in str(desk.failure(imap.source | {"security": "starttls"}))
    imap.add(MAIL, clock.now())
    imap.drop_at = "BODY"
    assert "EOF" in str(desk.failure(imap.source))


HEADERS = st.sampled_from([b"From: ", b"Subject: ", b"Message-ID: ", b"Content-Type: ", b"Content-Transfer-Encoding: "])
VALUES = st.sampled_from(
    [b"<", b'"', b"(" * 900, b"@", b"=?x?b?\xff?=", b"\xe9", b"text/plain; charset=no", b"multipart/mixed", b"base64"]
)


@settings(max_examples=30)
@given(st.lists(st.tuples(HEADERS, VALUES, VALUES).map(b"".join), max_size=5))
def test_no_malformed_mail_fails_the_look(desk, imap, clock, headers):
    imap.mails.clear()
    imap.validity += 1
    imap.add(b"\n".join(headers) + b"\n\n\xff body", clock.now())
    assert len(desk.items(imap.source)) == 1
