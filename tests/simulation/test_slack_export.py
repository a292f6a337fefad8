"""`ambient simulate --slack-export`."""

import json
import unicodedata
import zipfile
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from sqlmodel import select

import bot
from bot.simulation import export_files, slack_export
from bot.simulation.export_files import ExportError, opened
from bot.simulation.happenings import Deleted, Edited, Written
from bot.simulation.setting import setting_of
from bot.simulation.slack_export import SlackExport
from bot.simulation.stage import staged
from bot.simulation.talk import play_talk
from bot.store.tables import LooseEnd
from tests.simulation.made_export import make

MONDAY = datetime(2026, 3, 2, 9, tzinfo=UTC)
DAY = "support/2026-03-02.json"
LISTEN = 'triggers:\n  - {name: unanswered, type: listen, channels: ["#support"]%s}\n'
LISTS = {
    "channels.json": [{"id": "C0SUPPORT", "name": "support"}, {"id": "C0RANDOM", "name": "random"}],
    "users.json": [
        {"id": "U0ANA", "name": "ana", "real_name": "Ana Ruiz", "tz": "Asia/Tokyo", "profile": {"display_name": ""}},
        {"id": "U0BEN", "name": "ben", "deleted": True, "tz": None},
    ],
}


def ts(minutes):
    return f"{(MONDAY + timedelta(minutes=minutes)).timestamp():.0f}.000100"


def said(minutes, text, user="U0ANA", **more):
    return {"type": "message", "ts": ts(minutes), "user": user, "text": text, **more}


QUESTION = said(0, "Why does the invoice export fail?")


def as_bytes(content):
    return content if isinstance(content, bytes) else json.dumps(content).encode()


def folder(path, files):
    for name, content in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(as_bytes(content))
    return path


def archive(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as made:
        for name, content in files.items():
            made.writestr(name, as_bytes(content))
    return path


def read(path, channel="#support"):
    with opened(path) as files:
        export = SlackExport(files)
        export.people()
        return export.happenings(export.channel(channel))


@pytest.fixture
def play(ambient, write, tmp_path):
    def play(files, *arguments, keys="", config=None):
        write(config or LISTEN % keys)
        return ambient("simulate", "--slack-export", archive(tmp_path / "export.zip", LISTS | files), *arguments)

    return play


def test_it_shows_what_the_rules_select_and_settle_and_what_judging_costs(play, tmp_path):
    day = [
        QUESTION,
        said(1, "Who has the VPN keys?", thread_ts=ts(1), reply_count=1),
        said(2, "I do.", "U0BEN", thread_ts=ts(1)),
        said(3, "Is the printer working?", reactions=[{"name": "white_check_mark", "users": ["U0BEN"], "count": 1}]),
        said(4, "<@U0BEN> has joined the channel", "U0BEN", subtype="channel_join"),
        {"type": "message", "subtype": "bot_message", "bot_id": "B1", "ts": ts(5), "text": "Can somebody retry it?"},
        said(6, "This message was deleted.", "USLACKBOT", subtype="tombstone", thread_ts=ts(6)),
        said(7, "<https://example.com/a?b=1&amp;c=?>", "U0CAT"),
        said(8, "", "U0CAT", files=[{"id": "F1", "name": "what?.png"}]),
    ]
    result = play({DAY: day, "random/2026-03-02.json": [said(0, "Who took my mug?")]})
    assert result.status == 0
    assert "Played 9 messages in 1 channel" in result.out
    assert (
        "Mon 02 Mar 2026 09:00  #support  question from Ana Ruiz\n  Why does the invoice export fail?\n"
        "  https://slack.com/archives/C0SUPPORT/p1772442000000100\n"
    ) in result.out
    assert result.out.count("question from") == 1
    settled = result.out.partition("Settled by the free rules:")[2].split("\n\n")[0].strip().splitlines()
    assert [line.split()[:2] for line in settled] == [["1", "question"]] * 2
    assert "Judging them: 1 model call, $0.0" in result.out
    assert "verdicts are not simulated" in result.out
    assert sorted(each.name for each in tmp_path.iterdir()) == ["export.zip", "triggers.yaml"]


def test_the_rules_do_not_see_a_reply_that_is_still_to_come(play):
    root = QUESTION | {"thread_ts": ts(0), "reply_count": 1, "reply_users": ["U0BEN"], "latest_reply": ts(1500)}
    late = said(1500, "It is fixed.", "U0BEN", thread_ts=ts(0))
    played = play({DAY: [root], "support/2026-03-03.json": [late]}, "--json").json
    assert [each["selected_at"] for each in played["selected"]] == ["2026-03-02T13:15:00Z"]
    assert played["end"] >= "2026-03-03T10:00:00Z"


def test_it_plays_on_until_a_promise_falls_due_in_its_makers_zone(play):
    played = play({DAY: [said(420, "I'll send the numbers tomorrow at 3pm.")]}, "--json").json  # Tuesday, in Tokyo
    [promise] = played["selected"]
    assert promise["kind"] == "promise"
    assert "2026-03-04T06:00" <= promise["selected_at"] < "2026-03-04T12:00"


def test_with_no_budget_no_model_is_asked_and_other_triggers_are_left_out(play):
    config = LISTEN % ", budgetUsd: 0" + "  - {name: often, type: cron, schedule: '* * * * *', prompt: Say hello}\n"
    played = play({DAY: [QUESTION]}, "--json", config=config).json
    assert (played["model_calls"], played["cost_usd"], len(played["selected"])) == (0, 0, 1)
    assert [(each["name"], each["looks"]) for each in played["triggers"]] == [("unanswered", 18)]


def test_each_trigger_plays_its_own_channels_to_their_end(play):
    config = LISTEN % "" + "  - {name: chatter, type: listen, channels: [C0RANDOM], after: 1h}\n"
    late = {"random/2026-04-01.json": [said(30 * 24 * 60, "Who took my mug?")]}
    played = play({DAY: [QUESTION]} | late, "--json", config=config).json
    assert [(each["trigger"], each["selected_at"]) for each in played["selected"]] == [
        ("unanswered", "2026-03-02T13:15:00Z"),
        ("chatter", "2026-04-01T10:15:00Z"),
    ]
    assert sum(run["count"] for run in played["runs"]) < 10


def test_edits_and_deletions_count_from_when_they_were_made(play):
    def change(minutes, subtype, of, before, text=""):
        return said(minutes, text, subtype=subtype, original_ts=ts(of), previous={"text": before})

    day = [
        said(0, "The export works again."),
        change(600, "message_changed", 0, "Why does the export fail?", "The export works again."),
        change(20, "message_deleted", 10, "Who has the VPN keys?"),
        said(30, "Where is the handbook? \ud83d", "U0BEN"),
    ]
    played = play({DAY: day}, "--json", keys=", budgetUsd: 0").json
    assert [each["text"][:22] for each in played["selected"]] == ["Why does the export fa", "Where is the handbook?"]


def test_what_could_not_be_judged_is_not_passed_over_in_silence(play):
    result = play({DAY: [QUESTION]}, "--json", keys=", budgetUsd: 0.000001")
    assert result.status == 1
    assert "unanswered cannot work as it is written" in result.err
    assert "budget" in result.err


def test_it_tells_of_runs_that_waited_for_money(play):
    day = [said(30 * n, f"Who has key {n}?", f"U0P{n}") for n in range(12)]
    result = play({DAY: day}, "--json", keys=", dailyBudgetUsd: 0.002")
    assert "1 run waited for money" in result.err
    assert len(result.json["selected"]) == 12
    assert result.json["selected"][-1]["selected_at"] >= "2026-03-03"


@pytest.mark.parametrize(
    ("config", "words"),
    [
        ("triggers: []\n", "no listen trigger to play the export through. Add one to triggers:\n  - {name: "),
        (LISTEN % ", enabled: false", "line 2: unanswered says enabled: false"),
        (LISTEN.replace("#support", "#suport") % "", "export.zip: it has no channel #suport; did you mean '#support'?"),
        (LISTEN.replace("#support", "#legal") % "", "it has no channel #legal; it has #random, #support"),
        (LISTEN.replace("#support", "#random") % "", "it has no messages in #random"),
    ],
)
def test_a_file_that_does_not_fit_the_export_is_told_what_to_write(play, config, words):
    result = play({DAY: [QUESTION]}, config=config)
    assert result.status == 1
    assert words in result.err


def test_channels_that_are_missing_or_shared_are_named_and_the_rest_is_played(play):
    lists = {"groups.json": [{"id": "G0PARTNER", "name": "partner", "is_ext_shared": True}]}
    config = LISTEN.replace('"#support"', '"#Support", "#legal", "#partner", "#random"') % ""
    result = play(lists | {DAY: [QUESTION], "partner/2026-03-02.json": [QUESTION]}, "--json", config=config)
    assert [each["channel"] for each in result.json["selected"]] == ["#support"]
    assert "no channel #legal" in result.err
    assert "no messages in #random" in result.err
    assert "sharedChannels: true" in result.err


def test_it_takes_no_span_of_its_own(play):
    assert "does not go with --from, --days" in play({DAY: [QUESTION]}, "--days", 3).err


def test_the_library_plays_a_generated_export_as_looking_at_every_slot_does(tmp_path):
    made, file = make(messages=120, channels=3, days=1, ignored=0.35), tmp_path / "triggers.yaml"
    entry = {"name": "open", "type": "listen", "find": "questions", "channels": [f"#{n}" for n in made.channels]}
    file.write_text(json.dumps([entry | {"every": "30m"}]))
    export, environ = made.write(tmp_path / "export"), {"AMBIENT_TIMEZONE": "UTC"}
    played = bot.simulate(file, slack_export=export, environ=environ)
    selected = {tuple(each["url"].split("/")[-2:]): each["selected_at"] for each in played["selected"]}
    unanswered, settled = (
        {(id, f"p{ts.replace('.', '')}") for id, ts in each} for each in (made.unanswered, made.settled)
    )
    assert unanswered and unanswered <= selected.keys()
    assert settled and settled.isdisjoint(selected)

    setting, start, end = setting_of(file, environ), *(datetime.fromisoformat(played[key]) for key in ("start", "end"))
    with opened(export) as files, staged(setting.loaded, setting.settings, start) as stage:
        read = SlackExport(files)
        for channel in read.channels:
            stage.cast.channels.describe(replace(channel, joined=True))
        stage.publish(first_start=False)
        stage.counts_steady_polls = False
        play_talk(stage, [each for one in read.channels for each in read.happenings(one)], end + timedelta(seconds=1))
        with stage.db.read() as session:
            ends = session.exec(select(LooseEnd)).all()
    raised = {(end.channel, f"p{end.ts.replace('.', '')}"): f"{end.raised_at:%Y-%m-%dT%H:%M:%SZ}" for end in ends}
    assert (selected, played["model_calls"]) == (raised, stage.model.calls)


def test_the_library_raises_its_own_error(tmp_path):
    (file := tmp_path / "triggers.yaml").write_text(LISTEN % "")
    with pytest.raises(bot.AmbientError, match=r"nothing\.zip: there is no such file or folder"):
        bot.simulate(file, slack_export=tmp_path / "nothing.zip", environ={})


@pytest.mark.parametrize("pack", [folder, archive])
def test_an_export_is_read_as_people_have_it(tmp_path, pack):
    files = LISTS | {
        DAY: b"\xef\xbb\xbf" + as_bytes([QUESTION, QUESTION]),
        "support/2026-03-03.json": b"",
        "support/2026-03-04.json": [],
        "support/canvas_in_the_conversation.json": {"not": "messages"},
        "support/.DS_Store": b"\0",
        "FC:F01:Notes/2026-03-02.json": b"not read",
    }
    litter = {"__MACOSX/Acme export/channels.json": b"\0", "Acme export/support/._2026-03-02.json": b"\0"}
    path = pack(tmp_path / "export", {f"Acme export/{name}": each for name, each in files.items()} | litter)
    assert [each.message["text"] for each in read(path)] == [QUESTION["text"]]


@pytest.mark.parametrize(
    "stored", ["büro-技術", unicodedata.normalize("NFD", "büro-技術"), "büro-技術".encode().decode("cp437")]
)
def test_a_channel_is_found_however_its_name_was_stored(tmp_path, stored):
    files = {"groups.json": [{"id": "G1", "name": "büro-技術"}], f"{stored}/2026-03-02.json": [QUESTION]}
    assert len(read(archive(tmp_path / "export.zip", files), "#Büro-技術")) == 1


def test_changes_in_the_form_of_events_are_read_too(tmp_path):
    first, last = said(0, "Who has teh keys?"), said(0, "Who has the keys?")
    day = [
        {"subtype": "message_changed", "ts": ts(1), "message": last, "previous_message": first},
        {"subtype": "message_changed", "ts": ts(2), "message": last, "previous_message": last},
        {"subtype": "message_deleted", "ts": ts(3), "deleted_ts": ts(0), "previous_message": last},
    ]
    written, edited, deleted = read(folder(tmp_path, LISTS | {DAY: day}))
    assert (type(written), type(edited), type(deleted)) == (Written, Edited, Deleted)
    assert (written.message, edited.text, deleted.ts) == (first, last["text"], ts(0))


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({DAY: b'[\n{"ts": '}, f"{DAY}, line 2: it is not JSON"),
        ({DAY: '[{"text": "für"}]'.encode("cp1252")}, f"{DAY}: it is not UTF-8"),
        ({DAY: b"[" * 100_000}, f"{DAY}: it is nested too deeply"),
        ({DAY: {"messages": []}}, f"{DAY}: it must hold a JSON list"),
        ({DAY: [QUESTION, "hello"]}, f"{DAY}, message 2: it must be a JSON object"),
        ({DAY: [{"text": "hello"}]}, f"{DAY}, message 1: it has no 'ts'"),
        ({DAY: [QUESTION | {"ts": "yesterday"}]}, f"{DAY}, message 1: 'ts' must be a time of Slack's"),
        ({DAY: [QUESTION | {"reactions": [{"name": "x", "users": 3}]}]}, "message 1: 'reactions.0.users' must be a"),
        ({"channels.json": [{"id": "C1"}]}, "channels.json, channel 1: it has no 'name'"),
        ({"users.json": [{"id": 7}]}, "users.json, person 1: 'id' must be a"),
        ({DAY: b" " * 200_001}, f"{DAY}: it is larger than the limit"),
        ({f"support/2026-03-0{day}.json": b" " * 150_000 for day in (1, 2, 3)}, "03.json: the export passes its limit"),
        ({DAY: [QUESTION] * 11}, f"{DAY}: it passes the limit of 10 messages"),
    ],
)
def test_bad_input_names_its_file(tmp_path, monkeypatch, files, words):
    monkeypatch.setattr(export_files, "MAX_FILE_BYTES", 200_000)
    monkeypatch.setattr(export_files, "MAX_BYTES", 400_000)
    monkeypatch.setattr(slack_export, "MAX_MESSAGES", 10)
    with pytest.raises(ExportError) as error:
        read(archive(tmp_path / "export.zip", LISTS | files))
    assert str(error.value).startswith(str(tmp_path / "export.zip"))
    assert words in str(error.value)


def test_what_is_no_whole_export_is_refused(tmp_path):
    whole = archive(tmp_path / "whole.zip", {DAY: [QUESTION]} | LISTS).read_bytes()
    several = {f"{team}/channels.json": [] for team in ("eu", "us")}
    for name, content, words in (
        ("cut.zip", whole[:200], "cut.zip: it is not a whole ZIP"),
        ("damaged.zip", whole[:70] + b"\xff" * 9 + whole[79:], f"damaged.zip/{DAY}: it cannot be read"),
        ("days.zip", archive(tmp_path / "a.zip", {DAY: []}).read_bytes(), "days.zip: it has no channels.json"),
        ("two.zip", archive(tmp_path / "b.zip", several).read_bytes(), "it holds several exports (eu, us)"),
    ):
        (tmp_path / name).write_bytes(content)
        with pytest.raises(ExportError) as error:
            read(tmp_path / name)
        assert words in str(error.value)
