"""How the posts and the cost of one replay differ from another's."""

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence

from bot.money import dollars
from bot.operations.views import Money, View, named
from bot.simulation.simulate import SimulatedPost, Simulation
from bot.units import counted

Pairs = list[tuple[SimulatedPost, SimulatedPost]]


class ChangedPost(View):
    before: SimulatedPost
    after: SimulatedPost


class Difference(View):
    summary: str  # such as "3 fewer posts; 3 fewer model calls; $0.04 less"
    posts: int  # this and the next two are negative for less
    model_calls: int
    cost: Money = named("cost_usd")
    dropped: list[SimulatedPost]
    added: list[SimulatedPost]
    changed: list[ChangedPost]  # in their words, their place or their time


def difference(
    before: Simulation, after: Simulation, renamed: Mapping[str, str], left_out: Collection[str]
) -> Difference:
    """`renamed` gives the name that a trigger of `before` has in `after`. `left_out` ones count on neither."""

    def trigger(post: SimulatedPost) -> str:
        return renamed.get(post.trigger or "", post.trigger or "")

    old, new = ([post for post in side.posts if post.trigger not in left_out] for side in (before, after))
    spends = [(sign, each) for sign, side in ((-1, before), (1, after)) for each in side.triggers]
    calls = sum(sign * each.model_calls for sign, each in spends if each.name not in left_out)
    cost = sum(sign * each.cost for sign, each in spends if each.name not in left_out)
    _, old, new = _match(old, new, lambda post: (trigger(post), post.at, post.to, post.text))
    moved, old, new = _match(old, new, lambda post: (trigger(post), post.text))
    reworded, old, new = _match(old, new, lambda post: (trigger(post), post.at))
    changed = [ChangedPost(before=was, after=now) for was, now in sorted(moved + reworded, key=lambda pair: pair[1].at)]
    posts = len(new) - len(old)
    parts = [
        _more_or_fewer(posts, "post") or (f"as many posts, but {counted(len(new), 'other')}" if new else ""),
        f"{counted(len(changed), 'post')} changed" if changed else "",
        _more_or_fewer(calls, "model call"),
        f"{dollars(abs(cost))} {'more' if cost > 0 else 'less'}" if cost else "",
    ]
    summary = "; ".join(filter(None, parts)) or "nothing would differ"
    return Difference(
        summary=summary, posts=posts, model_calls=calls, cost=cost, dropped=old, added=new, changed=changed
    )


def _match(
    old: Sequence[SimulatedPost], new: Sequence[SimulatedPost], key: Callable[[SimulatedPost], Hashable]
) -> tuple[Pairs, list[SimulatedPost], list[SimulatedPost]]:
    """The pairs that agree in `key`, and what is left of each side."""
    waiting: dict[Hashable, deque[SimulatedPost]] = defaultdict(deque)
    for post in old:
        waiting[key(post)].append(post)
    pairs = [(waiting[key(post)].popleft(), post) for post in new if waiting[key(post)]]
    paired = {id(post) for pair in pairs for post in pair}
    return pairs, [post for post in old if id(post) not in paired], [post for post in new if id(post) not in paired]


def _more_or_fewer(change: int, noun: str) -> str:
    return counted(abs(change), f"{'more' if change > 0 else 'fewer'} {noun}") if change else ""
