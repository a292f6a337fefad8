"""A model's replies, kept by case in a file, so that the same answers can be scored again for nothing."""

import json
from collections import Counter
from itertools import count

from bot.store.catalog import digest


class KeptReplies:
    """One JSON line a reply, written as it arrives. With `stale`, a reply also serves a request that has changed."""

    def __init__(self, path, *, stale=False):
        self._path, self._stale, self._lines = path, stale, []
        self.counts = Counter()  # of the requests that were "sent", "kept" or "stale"
        text = path.read_text("utf-8") if path.exists() else ""
        self._is_cut = not text.endswith("\n") and bool(text)
        for line in text.splitlines():
            try:
                self._lines.append(json.loads(line))
            except ValueError:  # the pass was killed while it wrote this one
                continue

    def around(self, model, case):
        return _Keeping(self, model, case)

    def reply(self, model, case, number, request):
        """To the `number`th request of a case."""
        place = {"case": case, "model": request["model"], "number": number, "form": _form(request)}
        kept = [line for line in self._lines if place.items() <= line.items()]
        same = [line for line in kept if line["request"] == digest(request)]
        if same or (kept and self._stale):
            self.counts["kept" if same else "stale"] += 1
            return (same or kept)[-1]["reply"]
        self.counts["sent"] += 1
        self._lines.append({**place, "request": digest(request), "reply": model.create(request)})
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with self._path.open("a", encoding="utf-8") as file:
            file.write("\n" * self._is_cut + json.dumps(self._lines[-1]) + "\n")
        self._is_cut = False
        return self._lines[-1]["reply"]


class _Keeping:
    def __init__(self, replies, model, case):
        self._replies, self._model, self._case, self._numbers = replies, model, case, count(1)

    def create(self, request):
        return self._replies.reply(self._model, self._case, next(self._numbers), request)


def _form(request):
    """A post is never taken for the answer to a request for a verdict."""
    return "json" if "format" in request.get("output_config", {}) else "text"
