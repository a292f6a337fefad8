"""A seeded Slack export of the shape of a real one.

python -m tests.simulation.made_export PATH writes one of 20,000 messages in 40 channels.
"""

import json
import random
import sys
import zipfile
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path

START = datetime(2026, 1, 5, tzinfo=UTC)
ZONES = {"Europe/Berlin": 1, "Europe/London": 0, "America/New_York": -5, "America/Los_Angeles": -8, "Asia/Kolkata": 5}
THINGS = (
    *("invoice export", "staging deploy", "pricing page", "SSO login", "weekly report", "mobile build"),
    *("refund flow", "search index", "onboarding deck", "data warehouse sync", "VPN", "contract draft"),
)
QUESTIONS = (
    "Does anyone know why the {thing} fails for customer {n}?",
    "Who owns the {thing} now? Ticket {n} is waiting on it.",
    "{mention} can you review the {thing} change in PR {n}?",
    "How do I get access to the {thing} for account {n}?",
    "Is the {thing} still broken after release {n}?",
    "Hi all, a customer wrote in about the {thing} (case {n}). I checked the logs and found nothing. Any ideas?",
)
ANSWERS = (
    "That is a known problem, and the fix went out this morning.",
    "It is in the runbook, under the second heading.",
    "Yes, clear the cache and run it again.",
    "No, we turned that off last month.",
)
PROMISES = (
    "I'll send the {thing} numbers tomorrow.",
    "I will have the {thing} ready by Thursday.",
    "I'll fix the {thing} by end of day.",
)
SEQUELS = ("Done, it is in the shared folder.", "Never mind, we dropped that.", "Sorry, make that Monday.")
REMARKS = (
    "The {thing} looks much better today.",
    "Merged PR {n}.",
    "FYI the {thing} moved to the new cluster last night, and nothing needs doing on your side.",
    "Thanks, that helps :pray:",
    "Notes from the call about the {thing} are in the wiki.",
    "Out for lunch, back in an hour.",
    "Dashboard: <https://grafana.example.com/d/{n}?orgId=1&amp;from=now-6h&amp;q=a?b>",
    "Worth a read <https://blog.example.com/post?id={n}&amp;utm_source=slack|about the {thing}>",
    "This does it: `value = cached ? cached : load({n})`",
)


@dataclass
class Made:
    files: dict[str, list] = field(default_factory=lambda: defaultdict(list))
    channels: list[str] = field(default_factory=list)
    messages: int = 0
    questions: int = 0
    # The channel id and ts of the questions that nobody answers, and of those with a ✅ or a quick reply in thread.
    unanswered: set[tuple[str, str]] = field(default_factory=set)
    settled: set[tuple[str, str]] = field(default_factory=set)

    def write(self, path):
        """A ZIP if its name says so, and else a folder."""
        if path.suffix == ".zip":
            with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
                for name, records in self.files.items():
                    archive.writestr(name, json.dumps(records, indent=4))
            return path
        for name, records in self.files.items():
            (path / name).parent.mkdir(parents=True, exist_ok=True)
            (path / name).write_text(json.dumps(records, indent=4), encoding="utf-8")
        return path


def make(messages=20_000, channels=40, days=120, ignored=0.12, seed=1):
    """`ignored` is the share of questions that nobody answers. Every fourth channel never uses threads."""
    maker = _Maker(random.Random(seed), channels, ignored)
    workdays = [day for day in range(days) if day % 7 < 5]
    weights = [1 / (rank + 2) for rank in range(channels)]
    while maker.made.messages < messages:
        day = maker.chance.choice(workdays) if maker.chance.random() < 0.97 else maker.chance.randrange(days)
        maker.episode(maker.chance.choices(range(channels), weights)[0], START + timedelta(days=day))
    for name, records in maker.made.files.items():
        if "/" in name:
            records.sort(key=lambda each: each["ts"])
    return maker.made


class _Maker:
    def __init__(self, chance, channels, ignored):
        self.chance, self.ignored, self.made = chance, ignored, Made()
        self.people = [
            {"id": f"U{n:08}", "name": f"user{n}", "real_name": f"Person {n}", "tz": chance.choice([*ZONES])}
            for n in range(80)
        ]
        self.made.channels = [f"team-{n:02}" for n in range(channels)]
        self.made.files["users.json"] = self.people
        self.made.files["channels.json"] = [
            {"id": f"C{n:08}", "name": name, "is_archived": False} for n, name in enumerate(self.made.channels)
        ]
        self.made.files["integration_logs.json"] = self.made.files["canvases.json"] = []

    def episode(self, channel, day):
        writer, other = self.chance.sample(self.people, 2)
        at = day + timedelta(hours=self.chance.uniform(9, 18) - ZONES[writer["tz"]])
        kinds = {self.remark: 44, self.question: 24, self.bot: 14, self.promise: 3, self.oddity: 8}
        self.chance.choices([*kinds], [*kinds.values()])[0](channel, at, writer["id"], other["id"])

    def question(self, channel, at, writer, other):
        root, luck = self.say(channel, at, writer, self.words(QUESTIONS, other)), self.chance.random()
        key, soon = (f"C{channel:08}", root["ts"]), at + timedelta(minutes=self.chance.uniform(2, 90))
        self.made.questions += 1
        if self.chance.random() < self.ignored:
            self.made.unanswered.add(key)
            if luck < 0.3:
                self.reply(channel, soon + timedelta(hours=1), writer, "bump", root)
        elif luck < 0.06:
            root["reactions"] = [{"name": "white_check_mark", "users": [other], "count": 1}]
            self.made.settled.add(key)
        elif luck < 0.14:
            self.reply(channel, soon + timedelta(hours=20), other, self.words(ANSWERS), root)
        elif luck < 0.24:
            self.say(channel, soon, other, self.words(ANSWERS))
        else:
            self.reply(channel, soon, other, self.words(ANSWERS), root)
            self.made.settled.update([key] if "replies" in root else [])
            if luck > 0.6:
                self.reply(channel, soon + timedelta(minutes=5), writer, "Thanks!", root)

    def promise(self, channel, at, writer, other):
        root = self.say(channel, at, writer, self.words(PROMISES))
        if self.chance.random() < 0.6:
            self.reply(channel, at + timedelta(hours=self.chance.uniform(1, 20)), writer, self.words(SEQUELS), root)

    def remark(self, channel, at, writer, other):
        root = self.say(channel, at, writer, self.words(REMARKS))
        if self.chance.random() < 0.2:
            root["reactions"] = [{"name": "+1::skin-tone-3", "users": [other], "count": 1}]
        for minutes in range(self.chance.choice((0, 0, 0, 1, 2, 4))):
            self.reply(channel, at + timedelta(minutes=7 * minutes + 3), other, self.words(REMARKS), root)

    def bot(self, channel, at, writer, other):
        failed = {"title": f"Build {self.chance.randrange(9999)} failed. Retry?", "color": "danger"}
        self.add(channel, at, subtype="bot_message", bot_id="B00000001", username="CI", text="", attachments=[failed])

    def oddity(self, channel, at, writer, other):
        match self.chance.randrange(5):
            case 0 | 1:
                self.add(channel, at, subtype="channel_join", user=writer, text=f"<@{writer}> has joined the channel")
            case 2:
                root = self.add(channel, at, subtype="tombstone", user="USLACKBOT", text="This message was deleted.")
                self.reply(channel, at + timedelta(minutes=9), other, self.words(ANSWERS), root)
            case 3:
                self.add(channel, at, user=writer, text="", files=[{"id": "F00000001", "name": "screenshot.png"}])
            case 4:
                first = self.say(channel, at, writer, self.words(REMARKS))
                change = {"original_ts": first["ts"], "previous": {"text": "teh draft"}, "text": first["text"]}
                self.add(channel, at + timedelta(minutes=1), subtype="message_changed", user=writer, **change)

    def words(self, among, other=""):
        fields = {"thing": self.chance.choice(THINGS), "n": self.chance.randrange(100, 9999), "mention": f"<@{other}>"}
        return self.chance.choice(among).format(**fields)

    def reply(self, channel, at, writer, text, root):
        if channel % 4 == 1:
            self.say(channel, at, writer, text)
            return
        ts = self.say(channel, at, writer, text, thread_ts=root["ts"], parent_user_id=root["user"])["ts"]
        replies = [*root.get("replies", ()), {"user": writer, "ts": ts}]
        root |= {"thread_ts": root["ts"], "replies": replies, "reply_count": len(replies), "latest_reply": ts}
        root["reply_users"] = list(dict.fromkeys(each["user"] for each in replies))

    def say(self, channel, at, writer, text, **more):
        if "<" not in text:
            section = {"type": "rich_text_section", "elements": [{"type": "text", "text": text}]}
            more["blocks"] = [{"type": "rich_text", "block_id": "a1", "elements": [section]}]
        profile = {"real_name": f"Person {int(writer[1:])}", "display_name": "", "team": "T00000001"}
        return self.add(channel, at, user=writer, text=text, team="T00000001", user_profile=profile, **more)

    def add(self, channel, at, **keys):
        message = {"type": "message", "ts": f"{at.timestamp():.6f}", **keys}
        self.made.files[f"{self.made.channels[channel]}/{at:%Y-%m-%d}.json"].append(message)
        self.made.messages += 1
        return message


if __name__ == "__main__":
    make().write(Path(sys.argv[1]))
