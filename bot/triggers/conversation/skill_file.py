"""SKILL.md: YAML front matter with a name and a description, then the procedure in Markdown."""

import re
from dataclasses import dataclass

import yaml

from bot.agent.data import size

MAX_NAME_CHARS = 64
MAX_DESCRIPTION_CHARS = 1024
MAX_BODY_BYTES = 40_000

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*$(.*)", re.S | re.M)


@dataclass(frozen=True)
class SkillText:
    name: str
    description: str
    body: str


def slug(name: str) -> str:
    """Lower case, with hyphens between the words."""
    return "-".join(re.findall(r"[^\W_]+", name.casefold()))


def checked(name: str, description: str, body: str) -> SkillText:
    """Tidied. Raises ValueError with the cause."""
    skill = SkillText(slug(name), " ".join(description.split()), body.strip())
    for part, length, limit, unit in (
        ("name", len(skill.name), MAX_NAME_CHARS, "characters"),
        ("description", len(skill.description), MAX_DESCRIPTION_CHARS, "characters"),
        ("procedure", size(skill.body), MAX_BODY_BYTES, "bytes"),
    ):
        if not length:
            raise ValueError(f"it has no {part}")
        if length > limit:
            raise ValueError(f"its {part} is longer than the limit of {limit:,} {unit}")
    return skill


def read(text: str) -> SkillText:
    """Other keys, such as `license`, are passed over. Raises ValueError with the cause."""
    text = re.sub(r"\r\n?", "\n", text)
    match = _FRONT_MATTER.match(text)
    if match is None:
        raise ValueError("it must begin with 'name:' and 'description:' between two lines of ---")
    lines_before = text.count("\n", 0, match.start(1))
    try:
        front = yaml.load(match[1], yaml.BaseLoader)  # every value stays text, so a skill may be named 404 or "no"
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        where = f"line {lines_before + mark.line + 1}" if mark else "its front matter"
        raise ValueError(f"{where} is not valid YAML; put a value that holds ': ' in quotes, and use no tabs") from None
    fields = {key.strip().lower(): value for key, value in front.items()} if isinstance(front, dict) else {}
    name, description = fields.get("name", ""), fields.get("description", "")
    if not isinstance(name, str) or not isinstance(description, str):
        raise ValueError("its name and description must be text; put them in quotes")
    return checked(name, description, match[2])


def write(skill: SkillText) -> str:
    front = {"name": skill.name, "description": skill.description}
    return f"---\n{yaml.safe_dump(front, sort_keys=False, allow_unicode=True, width=10_000)}---\n\n{skill.body}\n"
