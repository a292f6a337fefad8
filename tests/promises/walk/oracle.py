"""The promises, judged from the world's own record and from what people can see: messages, cards, runs and health.

Each yields the ways in which it is broken.
"""

from collections import Counter
from datetime import UTC, datetime, timedelta

from tests.promises.shop import cards, colour
from tests.promises.walk.feed import TOKEN
from tests.promises.walk.model import ANSWERED, is_chat
from tests.promises.walk.world import AGENTS


class Oracle:
    def __init__(self, world):
        self.world, self.bench = world, world.bench
        self.messages, self.runs = self.bench.messages(), self.bench.runs()
        self.cards = [(card, TOKEN.search(card.shown)[0]) for card in cards(self.bench)]
        self._tool_cards = {card.id for card, _ in self.cards if card.title != "restart"}

    def telling(self, tokens, messages=None):
        """The messages that tell of this news. A tool's card, or a note of Auto Pilot's, does not."""
        return [
            message
            for message in (self.messages if messages is None else messages)
            if message.kind != "notice" and message.approval_id not in self._tool_cards
            if {*tokens} & {*TOKEN.findall(message.text)}
        ]

    def cap(self):
        bills = Counter()
        for asked in self.world.asked:
            if not is_chat(asked.request):
                day = datetime.fromtimestamp(asked.request.at, UTC).date()
                bills[day] += asked.request.cost
                if bills[day] > asked.cap:
                    yield f"the bill of {day} came to {bills[day]}, with a cap of {asked.cap}"

    def one_answer(self):
        bought = Counter((token, each.turn) for each in self.world.asked if each.usable for token in each.news)
        yield from (f"turn {turn} about {token} was bought {n} times" for (token, turn), n in bought.items() if n > 1)

    def one_post(self):
        copies = Counter(str(message.metadata) for message in self.bench.slack.messages())
        yield from (f"{key} stands {count} times in Slack" for key, count in copies.items() if count > 1)
        for token, fact in self.world.facts.items():
            posts = [each.id for each in self.telling([token]) if not (each.parent_id or each.approval_id)]
            if len(posts) > 1 and fact.item.type != "cron":  # a digest also lists what is old
                yield f"{token} was told as news in messages {posts}"

    def consent(self):
        for act in self.world.acts:
            agent = self.world.entries[self.world.facts[act.token].item.trigger].agent
            if act.action not in AGENTS.get(agent, {}).get("autoPilot", ()) and not self._cards_for(act):
                yield f"{act.action} ran for {act.token} with no ✅"

    def one_action(self):
        for (action, token), count in Counter((act.action, act.token) for act in self.world.acts).items():
            if count > 1 and sum((card.title, its) == (action, token) for card, its in self.cards) == 1:
                yield f"the one card to {action} {token} ran {count} times"

    def acted_means_handled(self):
        for asked in self.world.asked:
            if asked.turn == 0 and (again := asked.carded.intersection(asked.news)):
                yield f"{sorted(again)} led to a card or an action, and was news again"
        proposed = Counter((card.title, token) for card, token in self.cards)
        done = Counter((act.action, act.token) for act in self.world.acts if not self._cards_for(act))
        yield from (f"{key} came up {count} times" for key, count in (proposed + done).items() if count > 1)

    def what_you_see_is_what_you_approve(self):
        for card, token in self.cards:
            if card.id not in self.world.approved:
                continue
            urls = [act.url for act in self.world.acts if (act.action, act.token) == (card.title, token)]
            if not urls and token not in self.world.cut_short:
                yield f"card {card.id} was approved, and nothing ran"
            if any(url not in card.shown.split("}", 1)[1].split() for url in urls):
                yield f"card {card.id} showed {card.shown!r}, and {urls} ran"
            results = [each.text for each in self.messages if each.parent_id == card.message_id]
            if not any("Outcome unknown" in text or (urls and "Done" in text) for text in results):
                yield f"card {card.id} has no true result in its thread: {results}"

    def a_paused_trigger_asks_no_model(self):
        for asked in self.world.asked:
            if off := asked.off & {self.world.facts[token].item.trigger for token in asked.news}:
                yield f"the model was asked about {asked.news} while {off} was off"

    def alerts_come_first(self):
        for token, fact in self.world.facts.items():
            if not fact.is_alert:
                continue
            alerts = [each.id for each in self.telling(fact.tokens) if each.mention]
            if not alerts and not fact.probed:
                yield f"{token} crossed the threshold, and no alert was written"
            for card, its in self.cards:
                if its == token and card.id in self._tool_cards and not any(each < card.message_id for each in alerts):
                    yield f"card {card.id} came before the alert of {token}"
            for act in self.world.acts:
                if act.token == token and not self.telling(fact.tokens, act.said):
                    yield f"{act.action} ran before the alert of {token}"

    def one_recovery_for_each_alert(self):
        for token, fact in self.world.facts.items():
            recoveries = [each for each in self.telling([token]) if "Recovered" in each.text]
            threads = {each.id for each in self.telling(fact.ends)}
            may_end = fact.ends or fact.earlier
            if len(recoveries) > bool(may_end) or (fact.must_end and not recoveries and not fact.probed):
                yield f"{token}, which ends the alert {fact.ends}, has {len(recoveries)} recoveries"
            elif fact.ends and any(each.parent_id not in threads for each in recoveries):
                yield f"the recovery {token} is not in the thread of its alert {fact.ends}"

    def absent_is_not_well(self):
        for card, token in self.cards:
            item = self.world.facts[token].item
            if card.id in self._tool_cards:
                continue
            if card.status == "withdrawn" and token not in item.may_be_over:
                yield f"card {card.id} was withdrawn, though {token} has neither changed nor gone"
            if card.status == "pending" and item.gone:
                yield f"card {card.id} still waits, though {token} is gone"

    def honesty(self):
        for name, entry in self.world.entries.items():
            feed = self.world.feeds[name]
            if feed.failed and not entry.agent and colour(self.bench, name) == "green":  # an agent's run may end late
                yield f"{name} could not look, and is green"
            if self.bench.trigger(name).disabled_at and not feed.ever_failed:
                yield f"{name} is disabled, though its source never failed"
        unsent = {message.run_id for message in self.messages if message.sent_at is None}
        for run in self.runs:
            if run.outcome == "posted" and run.id in unsent:
                yield f"run {run.id} is posted, and Slack has not taken its message"
            if "a fault in Ambient itself" in run.reason:
                yield f"run {run.id}: {run.reason}"

    def no_run_lost(self):
        for run in self.runs:
            if run.kind != "reflection" and run.outcome in ("running", "waiting", "deferred"):
                yield f"run {run.id} of {run.trigger or run.kind} is still {run.outcome}: {run.reason}"
        yield from (f"message {each.id} is {each.status}" for each in self.messages if each.status != "sent")

    def all_news_is_told(self):
        for feed in self.world.feeds.values():
            for item in feed.items.values():
                if not item.present or (item.type == "threshold" and item.version % 2 == 0):
                    continue
                if not item.is_shown or not self.telling(item.fact.tokens):
                    yield f"version {item.version} of {item.id} in {feed.name} stayed, and was never told"
        for token in {token for _, token in self.cards} | {act.token for act in self.world.acts}:
            if not self.telling([token]):
                yield f"{token} led to a card or an action, and its facts were never posted"

    def every_question_is_answered(self):
        for question in self.world.questions:
            replies = [each for each in self.messages if each.thread_ts == question.ts]
            last = [each for each in replies if "I cannot answer yet" not in each.text]
            if len(last) != 1 or len(replies) > 2:
                yield f"{question.text} has the replies {[each.text for each in replies]}"
                continue
            asked, replied = datetime.fromtimestamp(int(float(question.ts)), UTC), last[0].created_at
            excuses = self.world.troubles_between(asked, replied) - {"overloaded", "tight cap", "doomed"}
            if ANSWERED not in last[0].text and not excuses and replied - asked < timedelta(minutes=110):
                yield f"{question.text} was given up on after {replied - asked}: {last[0].text}"

    def _cards_for(self, act):
        approved = [(card, token) for card, token in self.cards if card.id in act.approved]
        return [card for card, token in approved if (card.title, token) == (act.action, act.token)]


ALWAYS = (
    Oracle.cap,
    Oracle.consent,
    Oracle.one_action,
    Oracle.acted_means_handled,
    Oracle.one_answer,
    Oracle.one_post,
    Oracle.what_you_see_is_what_you_approve,
    Oracle.a_paused_trigger_asks_no_model,
    Oracle.alerts_come_first,
    Oracle.one_recovery_for_each_alert,
    Oracle.absent_is_not_well,
    Oracle.honesty,
)
IN_THE_END = (*ALWAYS, Oracle.no_run_lost, Oracle.all_news_is_told, Oracle.every_question_is_answered)
