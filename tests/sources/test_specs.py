import pytest

from bot.config.fields import ConfigError
from bot.config.sources import parse_source


def parse(**raw):
    return parse_source(raw, {})


@pytest.mark.parametrize(
    ("raw", "cause"),
    [
        ({"type": "http", "url": "file:///notes"}, "must start with http"),
        ({"type": "http", "url": "https://{{ now }}/a"}, "host cannot come from a template"),
        ({"type": "http", "url": "https://a.test/{{ item }}"}, "only now and last_run"),
        ({"type": "http", "url": "https://a.test", "id": "job-id"}, "double quotes"),
        ({"type": "http", "url": "https://a.test", "json": {"a": 1}}, "needs method: POST"),
        ({"type": "github", "list": "pulls"}, "'repo' is missing"),
        ({"type": "github", "repo": "acme/../x"}, "owner and a name"),
        ({"type": "github", "list": "assigned"}, "needs a 'token' or a 'user'"),
        ({"type": "imap", "host": "h", "user": "u", "password": "p", "search": "ALL\r\nx DELETE a"}, "one line"),
        ({"type": "sql", "url": "sqlite:///a", "query": "select {{ now | upper }}"}, "takes no template"),
        ({"type": "command", "command": "df -h"}, "no shell"),
        ({"type": "slack", "channel": "#ops", "url": "https://a.test"}, "a 'token' of its own"),
        ({"type": "ics"}, "either 'url' or 'path'"),
        ({"type": "webhook", "secret": "short"}, "at least 8"),
    ],
)
def test_a_mistake_is_named_when_the_file_is_read(raw, cause):
    with pytest.raises(ConfigError, match=cause):
        parse(**raw)


def test_addresses_are_taken_as_people_paste_them():
    assert parse(type="github", repo="https://github.com/acme/api.git", list="Pull requests").repo == "acme/api"
    assert parse(type="ics", url="webcal://a.test/c.ics").url == "https://a.test/c.ics"


def test_a_spec_says_whether_it_touches_this_machine():
    assert parse(type="ics", path="c.ics").is_local and parse(type="command", command=["ls"]).is_local
    assert not parse(type="ics", url="https://a.test").is_local


def test_a_password_is_neither_shown_nor_part_of_what_a_source_points_at():
    old, new = (parse(type="sql", url=f"postgresql://me:{word}@db/shop", query="select 1") for word in ("old1", "new2"))
    assert old.points_at == new.points_at
    assert "old1" not in repr(old)
