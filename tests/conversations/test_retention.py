"""AMBIENT_TRANSCRIPT_DAYS."""

from datetime import timedelta

import pytest

from bot.engine.prune import prune
from bot.settings import Settings, SettingsError
from bot.store.tables import Run, Thread, Turn
from tests.conversations.conftest import NUDGE
from tests.standins.slack import MEMBER, OWNER


def prune_after(talk, days):
    talk.bench.clock.advance(timedelta(days=days))
    settings = talk.ambient.settings
    prune(talk.bench.db, talk.bench.clock.now(), settings.keep_records, settings.keep_transcripts)


def stored(talk):
    return str([row.model_dump() for table in (Turn, Thread, Run) for row in talk.bench.rows(table)])


def test_unset_it_keeps_everything(talk):
    talk.say(OWNER, "swordfish")
    talk.bench.run_for("30m")
    prune_after(talk, 400)
    assert talk.row().title == talk.bench.rows(Turn)[0].text == "swordfish"


def test_old_messages_go_with_their_titles_and_the_thread_can_go_on(idle):
    talk = idle.start(AMBIENT_TRANSCRIPT_DAYS="7")
    root = talk.say(OWNER, "swordfish")
    talk.bench.run_for("30m")
    prune_after(talk, 6)
    talk.say(MEMBER, "marlin")
    talk.bench.run_for("30m")
    assert "swordfish" in stored(talk)
    prune_after(talk, 2)
    assert "swordfish" not in stored(talk) and "marlin" in stored(talk)
    talk.say(OWNER, "And now?", under=root)
    assert len(talk.thread(root)) == 2


def test_a_thread_stays_until_what_it_waits_for_is_done(idle):
    talk = idle.start(AMBIENT_TRANSCRIPT_DAYS="1")
    followed, unanswered = talk.unfinished(), talk.say(MEMBER, "Hello", drain=False)
    prune_after(talk, 5)
    talk.bench.run_until("2027-01-11 17:00")
    assert len(talk.thread(unanswered)) == 1 and NUDGE in talk.texts(followed)[-1]
    assert "orders table" in talk.asked("follow-up")[0].prompt
    prune_after(talk, 2)
    assert talk.bench.rows(Turn) == []


@pytest.mark.parametrize("value", ["0", "-1", "a week", "99999"])
def test_what_is_no_number_of_days_is_refused(value):
    with pytest.raises(SettingsError, match=r"AMBIENT_TRANSCRIPT_DAYS: .* is not a number of days"):
        Settings.load({"AMBIENT_TRANSCRIPT_DAYS": value}, None)
