"""When a status changes: a status page's incidents, each in its own thread, or one field of any source."""

from sqlmodel import Session

from bot.agent.ask import Answer, Finding
from bot.approvals import cards
from bot.config.triggers import StatusChangeSpec
from bot.delivery.text import link, literal
from bot.runs.job import Job
from bot.runs.work import Brief, Failure, Fault, Stop, Work, posted
from bot.store.tables import Json, Outcome, Run, Trigger
from bot.triggers import news, plain
from bot.triggers.cursors import News, Seen
from bot.triggers.looks import Reading
from bot.triggers.news_work import NewsWork, Reply
from bot.units import counted

IMPACTS = ("none", "minor", "major", "critical")
NO_CHANNEL = "nothing is posted, as no channel is set for it"
_MARKS = {"resolved": "🟢", "postmortem": "📝", "completed": "🟢", "monitoring": "🟡", "scheduled": "🗓️"}


def status_work(job: Job, trigger: Trigger, spec: StatusChangeSpec) -> Work:
    return FieldWork(job, trigger, spec) if spec.field else IncidentWork(job, trigger, spec)


class IncidentWork(NewsWork[StatusChangeSpec]):
    """An incident's mark holds the updates that were seen, whether it is open, and whether people were told."""

    def gather(self) -> Brief:
        reading = self.looks.read(self.spec.source)
        found = []
        for incident in sorted(reading.look.items, key=lambda incident: str(incident.get("created_at"))):
            if "updates" not in incident or "open" not in incident:
                raise Failure(f"{reading.source} is not a status page: name a `field` to watch")
            before = reading.marks.get(incident["id"])
            updates = self._to_tell(reading, incident, before)
            mark = self._mark(incident, before, bool(updates))
            if updates:
                change = news.CHANGED if before and before["told"] else news.NEW
                finding = Finding(source=reading.source, item={**incident, "updates": updates}, change=change)
                found.append(News(finding=finding, key=incident["id"], mark=mark))
            elif mark != before:
                reading.move.put[incident["id"]] = mark
        new = sum(each.finding.change == news.NEW for each in found)
        reading.note.update(new=new, changed=len(found) - new)
        speaks = found and not self.posts.silent
        ask = self.ask("", [each.finding for each in self.at_once(found)]) if speaks else None
        return self.seen(ask, found, impatient=True)

    def finish(self, session: Session, run: Run, brief: Brief, answer: Reply) -> Stop:
        seen = Seen.model_validate(brief.data["seen"])
        told = list(self.at_once(seen.news))
        comment = [answer.text] if isinstance(answer, Answer) else []
        for each in [] if self.posts.silent else told:
            self._follow(session, run, each, comment)
            comment = []
        self.close(session, brief, seen, told, seen.news[len(told) :])
        if not told:
            return Stop(Outcome.QUIET, f"{brief.data['summary']}, no change")
        changes = "; ".join(f"{each.finding.item['name']}: {each.finding.item['status']}" for each in told[:5])
        return Stop(Outcome.QUIET, f"{changes}; {NO_CHANNEL}") if self.posts.silent else posted(changes)

    def _to_tell(self, reading: Reading, incident: Json, before: Json | None) -> list[Json]:
        as_it_stands = [{"id": "", "status": incident["status"], "body": ""}]
        latest = incident["updates"][-1:] or as_it_stands
        if before and before["told"]:
            unseen = [update for update in incident["updates"] if update["id"] not in before["updates"]]
            closed_without_a_word = before["open"] and not incident["open"]
            return unseen or (as_it_stands if closed_without_a_word else [])
        if not self._wanted(incident):
            return []
        if before or reading.first:  # the past is not news, but one that has grown into the filter is
            return latest if incident["open"] or (before and before["open"]) else []
        return incident["updates"] or as_it_stands

    def _mark(self, incident: Json, before: Json | None, telling: bool) -> Json:
        """A cached reply may be older than the last one, so nothing is ever taken back on its word."""
        before = before or {"updates": [], "open": True, "told": False}
        unseen = [update["id"] for update in incident["updates"] if update["id"] not in before["updates"]]
        is_open = incident["open"] and (before["open"] or bool(unseen))
        return {**before, "updates": [*before["updates"], *unseen], "open": is_open, "told": before["told"] or telling}

    def _wanted(self, incident: Json) -> bool:
        impact = IMPACTS.index(incident["impact"]) if incident["impact"] in IMPACTS else 0
        if self.spec.min_impact and impact < IMPACTS.index(self.spec.min_impact):
            return False
        affected = {name.casefold() for name in incident["components"]}
        wanted = {name.casefold() for name in self.spec.components}
        # Pages add detail in brackets, as in "Claude API (api.anthropic.com)"; some name no components at all.
        return not wanted or not affected or bool(wanted & (affected | {name.split(" (")[0] for name in affected}))

    def _follow(self, session: Session, run: Run, each: News, comment: list[str]) -> None:
        incident = each.finding.item
        for update in incident["updates"]:
            opening = each.mark.get("thread") is None
            text = "\n\n".join([self._words(each.finding, update, opening), *comment])
            comment = []
            if not opening:
                self.posts.reply(session, run, text, each.mark["thread"])
            elif self.proposes and incident["open"]:
                each.mark["thread"] = self.card(session, run, text, each).id
            else:
                each.mark["thread"] = self.posts.post(session, run, text).id
        if self.proposes and not incident["open"]:
            cards.withdraw(session, self.job.now, self.posts.subject(each.key), "the incident is over")

    def _words(self, finding: Finding, update: Json, opening: bool) -> str:
        incident, status = finding.item, str(update["status"])
        if self.spec.message is not None:
            item = {**incident, "status": status, "body": update["body"], "update": update}
            if text := self.templates.message([finding.model_copy(update={"item": item})]):
                return text
        name = link(incident["name"], incident["url"]) if incident.get("url") else literal(incident["name"])
        heading = f"{_MARKS.get(status, '🔴')} **{name}**: {literal(status.replace('_', ' '))}"
        if opening:
            affected = f"; affects {', '.join(incident['components'])}" if incident["components"] else ""
            heading += "\n" + literal(f"Impact: {incident['impact']}{affected}")
        return f"{heading}\n\n{literal(update['body'])}" if update["body"] else heading


class FieldWork(NewsWork[StatusChangeSpec]):
    def gather(self) -> Brief:
        reading, field = self.looks.read(self.spec.source), self.spec.field or ""
        if lacking := next((item for item in reading.look.items if not news.has_field(item, field)), None):
            raise Failure(f"item {lacking['id']} of {reading.source} has no field '{field}'", Fault.SOURCE)
        found = news.compare(reading, [field], silent=reading.first)
        speaks = found and not self.posts.silent
        ask = self.ask("", [each.finding for each in self.at_once(found)]) if speaks else None
        return self.seen(ask, found, impatient=True, baseline=reading.first)

    def finish(self, session: Session, run: Run, brief: Brief, answer: Reply) -> Stop:
        seen = Seen.model_validate(brief.data["seen"])
        told, untold = self.handled(seen.news, answer)
        self.close(session, brief, seen, told, untold)
        if not told:
            verdict = "taken as the baseline" if brief.data["baseline"] else "no change"
            return Stop(Outcome.QUIET, f"{brief.data['summary']}, {verdict}")
        reason = f"{self.spec.field} changed on {counted(len(told), 'item')}"
        if self.posts.silent:
            return Stop(Outcome.QUIET, f"{reason}; {NO_CHANNEL}")
        findings = [each.finding for each in told]
        facts = f"**{literal(self.trigger.name)}**\n{plain.bullets(findings, self._line)}"
        text = facts if answer is None and self.spec.message is None else self.text(brief, answer, findings, [facts])
        if not text:
            return Stop(Outcome.QUIET, "its message came out empty")
        self.tell(session, run, text, told, self.asides(brief, len(untold)))
        return posted(reason)

    def _line(self, finding: Finding) -> str:
        if finding.previous:
            return plain.line(finding)
        value = plain.show(news.field_of(finding.item, self.spec.field or ""))
        return f"{plain.name_of(finding)} (new): {literal(f'{self.spec.field} {value}')}"
