"""What a stored watch is for, in plain words."""

from bot.config.triggers import TriggerSpec
from bot.conversations.watches.words import what_is_watched
from bot.store.tables import Trigger


def purpose_of(watch: Trigger, spec: TriggerSpec) -> str:
    """Such as "queue: when depth is above 1,000". A link goes by its address."""
    links = watch.links
    read = ", ".join(str(links[name]["url"]) if name in links else name for name in spec.source_names)
    when = what_is_watched(spec, is_page=any(link.get("type") == "page" for link in links.values()))
    return f"{read}: {when}" + (f"; a model is then asked: {spec.prompt}" if spec.needs_model and spec.prompt else "")
