"""The messages that a model must see to judge a suspect. There is room for few, so the likeliest go first."""

from bot.listening import answers
from bot.listening.changes import Sign, changes_in
from bot.listening.remarks import MAX_READ, Remarks
from bot.listening.suspects import Suspect
from bot.listening.talk import Talk, in_order, is_reply, root_of
from bot.listening.topics import Topic, topic
from bot.store.tables import HeardMessage, LooseEndKind

MAX_AFTER = 10
NEXT = 4  # in the channel, whatever they say
SEARCHED = 60  # later messages of the channel, for those that are about the same thing


def surroundings(suspect: Suspect, talk: Talk) -> list[HeardMessage]:
    """Oldest first, with the suspect among them."""
    message = suspect.message
    groups = _of_promise(suspect, talk) if suspect.kind is LooseEndKind.PROMISE else _of_question(suspect, talk)
    later = {each.ts: each for group in groups for each in group if each.ts != message.ts}
    return in_order([*talk.leading_to(message), message, *list(later.values())[:MAX_AFTER]])


def _of_question(question: Suspect, talk: Talk) -> list[list[HeardMessage]]:
    message = question.message
    bumps = answers.bumps(message, talk)[-2:]
    return [
        [each for bump in bumps if not is_reply(bump) for each in (bump, *talk.thread(bump).after(bump, 1))],
        _outside(talk.naming(message.person).after(message, answers.NEARBY))[:2],
        _outside(talk.by(question.waits_on).after(message, answers.NEARBY))[:1],
        _outside(talk.by(message.person).after(message, answers.NEARBY))[:2],
        _about(topic(message.text), talk.outside.after(message, SEARCHED))[:2],
        talk.outside.after(message, 1 if is_reply(message) else NEXT),
        talk.thread(message).after(message, answers.MAX_READ)[-2:],
    ]


def _of_promise(promise: Suspect, talk: Talk) -> list[list[HeardMessage]]:
    """Whatever may have changed it comes first, however late it was said, and even if the rules cannot read it."""
    message, remarks = promise.message, Remarks(promise, talk)
    makers = talk.by(message.person).after(message, MAX_READ)
    theirs = in_order(each for person in remarks.promised_to for each in talk.by(person).after(message, MAX_READ))
    naming = talk.naming(message.person).after(message, MAX_READ)
    changing = [
        each
        for each in remarks.candidates()
        if (not is_reply(each) or root_of(each) == root_of(message))
        and any(
            clause.signs & Sign.CALLS_OFF or (Sign.MOVES in clause.signs and clause.time)
            for clause in changes_in(each.text)
        )
    ]
    return [
        [each.message for each in remarks][-3:],
        talk.thread(message).after(message, MAX_READ)[-3:],
        _about(remarks.things, [*makers, *theirs, *naming, *talk.outside.after(message, SEARCHED)])[:3],
        changing[:-4:-1],
        _outside(makers)[:1] + _outside(makers)[-2:],
        _outside(naming)[-1:] + _outside(theirs)[-1:],
        [] if is_reply(message) else talk.outside.after(message, 2),
    ]


def _outside(messages: list[HeardMessage]) -> list[HeardMessage]:
    return [each for each in messages if not is_reply(each)]


def _about(subject: Topic, messages: list[HeardMessage]) -> list[HeardMessage]:
    """Those that share most of its words first, and of those the latest."""
    sharing = in_order(each for each in messages if not subject.isdisjoint(topic(each.text)))
    return sorted(sharing, key=lambda each: -len(topic(each.text) & subject))
