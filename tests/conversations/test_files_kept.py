"""A message's files are kept with its turn, to be fetched when it is answered."""

from bot.conversations.threads import ONLY_FILES
from bot.operations.reply import Earlier
from bot.store.tables import Turn
from tests.standins.slack import APPROVER, MEMBER, OWNER, File

KEYS = {"id", "name", "title", "mimetype", "filetype", "size", "url_private", "mode", "is_external", "file_access"}


def test_a_file_with_no_words_is_a_message(talk):
    talk.say(OWNER, "", files=[File("plan.txt", b"Ship it")], drain=False)
    [turn] = talk.bench.rows(Turn)
    assert (turn.text, set(turn.files[0]), talk.row().title) == (ONLY_FILES, KEYS, "plan.txt")
    assert len(talk.runs("chat")) == 1


def test_they_are_kept_whichever_of_a_mentions_two_events_holds_them(talk):
    message = talk.write(MEMBER, "What is this?", "#general")
    talk.hear(message, mentioned=True)
    message.files = [File("error.png")]
    talk.hear(message, mentioned=True)
    assert [[file["name"] for file in turn.files] for turn in talk.bench.rows(Turn)] == [["error.png"]]
    assert len(talk.runs("chat")) == 1


def test_those_of_a_threads_earlier_messages_are_kept(talk):
    root = talk.write(APPROVER, "", "#general")
    earlier = [Earlier(APPROVER, "", root.ts, files=[{"id": "F1", "name": "graph.png"}])]
    talk.hear(talk.write(MEMBER, "Explain", under=root), mentioned=True, earlier=lambda: earlier)
    assert [turn.files for turn in talk.bench.rows(Turn)] == [earlier[0].files, []]
