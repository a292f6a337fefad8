"""What one person does in a scenario, through the operations that Slack's listeners call."""

from collections.abc import Callable

from sqlmodel import col, select

from bot.delivery import line_buttons
from bot.delivery.text import plain
from bot.operations import amend
from bot.operations.ambient import Ambient, Refused
from bot.operations.hear import hear
from bot.operations.press import press
from bot.operations.reactions import react
from bot.operations.reply import Earlier, reply
from bot.people.channels import is_channel, one_spelling
from bot.simulation.happenings import Deleted, Edited, Happening, Reacted, Written, happen
from bot.simulation.workspace import OTHER_APP, Said, Whisper, Workspace, as_markup
from bot.store.tables import Approval, Json, Message


class Player:
    """Its methods raise Refused if there is nothing to do that to. That the bot refuses is no error."""

    def __init__(self, ambient: Ambient, workspace: Workspace, id: str) -> None:
        self._ambient, self._workspace, self._id = ambient, workspace, id
        self._actor, self._dm = workspace.cast.actor(id), workspace.place_of(id)

    def say(self, text: str, channel: str | None, thread: str | None, *, mention: bool) -> None:
        """In their DM, unless `channel` or the place of `thread`, some text of a message, is another."""
        channel, thread_ts = channel and one_spelling(channel), None
        if thread:
            root = self._latest(thread, channel)
            channel, thread_ts = root.channel, root.thread_ts or root.ts
        message = self._workspace.composed(self._id, thread_ts, text)
        said = Said(channel or self._dm, message["ts"], thread_ts, self._id, text)
        [event] = happen(self._workspace, Written(self._ambient.now, said.channel, message))
        called = {"text": f"<@{self._workspace.bot_user}> {event['text']}"} if mention else {}
        hear(self._ambient, [event | called])
        if self._id == OTHER_APP:
            return
        reply(
            self._ambient,
            self._actor,
            channel=said.channel,
            ts=said.ts,
            thread_ts=thread_ts,
            text=text,
            direct=said.channel == self._dm,
            mentioned=mention,
            earlier=lambda: self._earlier(said),
        )

    def edit(self, words: str, channel: str | None, text: str) -> None:
        """Their latest message that has these words."""
        said, now = self._own(words, channel), self._ambient.now
        self._do(Edited(now, said.channel, said.ts, as_markup(text)))
        amend.edit(
            self._ambient,
            channel=said.channel,
            ts=said.ts,
            thread_ts=said.thread_ts,
            version=self._workspace.next_ts(),
            text=text,
            files=(),
            asker=self._id if said.channel == self._dm else None,
        )

    def delete(self, words: str) -> None:
        """Their latest message that has these words."""
        said = self._own(words, None)
        self._do(Deleted(self._ambient.now, said.channel, said.ts))
        amend.delete(self._ambient, channel=said.channel, ts=said.ts)

    def react(self, name: str, words: str | None) -> None:
        """On the latest message that has these words, or with none on the bot's latest."""
        ours = (each for each in self._seen(None, None) if not each.person)
        said = self._latest(words, None) if words else next(ours, None)
        if said is None:
            raise Refused(f"the bot has posted nothing that {self._actor.name} can see")
        if said.person:
            self._do(Reacted(self._ambient.now, said.channel, said.ts, self._id, name))
        else:
            self._hear(lambda: react(self._ambient, self._actor, said.channel, said.ts, name))

    def decide(self, name: str, words: str | None) -> None:
        """On the oldest waiting card that they can see."""
        waiting = select(Message).join(Approval, col(Approval.message_id) == Message.id)
        with self._ambient.db.read() as session:
            cards = session.exec(waiting.where(Approval.status == "pending").order_by(col(Approval.id))).all()
        card = next((each for each in cards if self._fits(each.channel, plain(each.text), words)), None)
        if card is None:
            raise Refused(f"no card{_with(words)} that {self._actor.name} can see waits for a reaction")
        self._hear(lambda: react(self._ambient, self._actor, card.channel or "", card.ts or "", name))

    def press(self, label: str, words: str | None) -> None:
        """On the latest message that they can see with such a button."""
        message, button = self._button(label, words)
        if button["action"] == "edit":
            raise Refused(f"{label} opens a form, which a scenario cannot fill in")

        def pressed() -> str | None:
            said = press(self._ambient, self._actor, button["action"], button["value"], message.channel)
            return None if button["action"] in ("approve", "reject") else said  # the card shows it

        self._hear(pressed)

    def _button(self, label: str, words: str | None) -> tuple[Message, Json]:
        with self._ambient.db.read() as session:
            sent = session.exec(select(Message).where(Message.status == "sent").order_by(col(Message.position).desc()))
            seen = [each for each in sent if each.buttons and self._fits(each.channel, plain(each.text), words)]
        for message in seen:
            for button in _nearest(message, words):
                if label.casefold() in button["label"].casefold():
                    return message, button
        labels = ", ".join(dict.fromkeys(button["label"] for message in seen for button in _nearest(message, words)))
        there = f"; there are {labels}" if labels else ""
        raise Refused(f"no message{_with(words)} that {self._actor.name} can see has a button {label!r}{there}")

    def _do(self, happening: Happening) -> None:
        hear(self._ambient, happen(self._workspace, happening))

    def _hear(self, act: Callable[[], str | None]) -> None:
        try:
            words = act()
        except Refused as refusal:
            words = str(refusal)
        if words:
            self._workspace.whispers.append(Whisper(self._ambient.now, self._id, words))

    def _latest(self, words: str, channel: str | None) -> Said:
        """A list of loose ends only quotes a message, so it comes last."""
        if seen := self._seen(words, channel):
            return next((each for each in seen if not each.quotes), seen[0])
        raise Refused(f"there is no message{_with(words)} that {self._actor.name} can see")

    def _own(self, words: str, channel: str | None) -> Said:
        for said in self._seen(words, channel and one_spelling(channel)):
            if said.person == self._id:
                return said
        raise Refused(f"{self._actor.name} has written no message{_with(words)}")

    def _seen(self, words: str | None, channel: str | None) -> list[Said]:
        """The latest first."""
        return [
            each for each in reversed(self._workspace.said_in(channel)) if self._fits(each.channel, each.text, words)
        ]

    def _fits(self, channel: str | None, text: str, words: str | None) -> bool:
        """Everybody is in every channel."""
        sees = channel is not None and (channel == self._dm or is_channel(channel))
        return sees and folded(words or "") in folded(text)

    def _earlier(self, new: Said) -> list[Earlier]:
        thread = (each for each in self._workspace.said_in(new.channel) if new.thread_ts in (each.ts, each.thread_ts))
        return [Earlier(each.person, each.text, each.ts, ours=each.person is None) for each in thread]


def folded(text: str) -> str:
    """As a scenario's texts are compared."""
    return " ".join(text.split()).casefold()


def _nearest(message: Message, words: str | None) -> list[Json]:
    """Where each line has buttons of its own, those of a line with these words, unless they are in its heading."""
    lines = [line for line in message.text.split("\n") if words and folded(words) in folded(plain(line))]
    if not any(line.startswith("[") for line in lines):
        return message.buttons
    own = [each for each in line_buttons.of_lines(message.buttons) if _starts_one(each[line_buttons.UNDER], lines)]
    return [*own, *line_buttons.of_whole(message.buttons)]


def _starts_one(start: str, lines: list[str]) -> bool:
    return any(line.startswith(start) for line in lines)


def _with(words: str | None) -> str:
    return f" with {words!r}" if words else ""
