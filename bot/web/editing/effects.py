"""What saving a text does to the triggers that are running."""

from dataclasses import dataclass

from bot.web.editing.document import Document
from bot.web.editing.trial import try_out


@dataclass(frozen=True)
class Effect:
    kind: str
    name: str


def effects_of(document: Document, text: str) -> list[Effect]:
    """Nothing, for a text that cannot be saved."""
    verdict = document.judge(text)
    if not verdict.ok:
        return []
    trial = try_out(document._site.ambient.services, verdict.loaded, "edited")  # noqa: SLF001
    before, after = ({row.name for row in each.rows.values() if row.enabled} for each in (trial.before, trial.after))
    return [*(Effect("starts", name) for name in after - before), *(Effect("stops", name) for name in before - after)]
