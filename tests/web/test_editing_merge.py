import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.web.editing.merge import Clash, merge


def lines(letters):
    return "".join(f"{letter}\n" for letter in letters)


@pytest.mark.parametrize(
    ("mine", "theirs", "merged"),
    [
        ("Abcde", "abcdE", ["AbcdE"]),
        ("aBcde", "abCde", ["aBCde"]),  # neighbours
        ("aBcDe", "abCde", ["aBCDe"]),
        ("aBxcde", "abCde", ["aBxCde"]),
        ("acde", "abCde", ["aCde"]),
        ("acde", "abde", ["ade"]),
        ("abcdE", "abcdex", ["abcdEx"]),
        ("aBcde", "aBcdE", ["aBcdE"]),  # the same change
        ("aXcde", "aYcdE", ["a", ("X", "Y"), "cdE"]),
        ("aBXde", "abYDe", ["aB", ("X", "Y"), "De"]),  # only the line that both changed
        ("acde", "aBcde", ["a", ("", "B"), "cde"]),
        ("abcdex", "abcdey", ["abcde", ("x", "y")]),
        ("ade", "abcxde", ["a", ("", "bcx"), "de"]),  # x may belong to what was removed
    ],
)
def test_only_lines_that_both_changed_clash(mine, theirs, merged):
    expected = [lines(part) if isinstance(part, str) else Clash(*map(lines, part)) for part in merged]
    assert merge(lines("abcde"), lines(mine), lines(theirs)) == expected


def test_with_no_base_every_difference_clashes():
    assert merge(None, "a\nb\nc\n", "a\nc\nd") == ["a\n", Clash("b\n", ""), "c\n", Clash("", "d\n")]


EDITS = st.lists(st.sampled_from(["keep", "change", "remove", "add"]), min_size=6, max_size=6)


@given(EDITS, EDITS)
def test_no_line_that_either_wrote_is_lost_or_doubled(ours, others):
    def edited(edits, who):
        made = {"keep": "{0}\n", "change": "{1}{0}\n", "remove": "", "add": "{0}\n{1}{0}\n"}
        return "".join(made[edit].format(at, who) for at, edit in enumerate(edits))

    parts = merge(lines(range(6)), edited(ours, "m"), edited(others, "t"))
    for side, edits in (("mine", ours), ("theirs", others)):
        kept = "".join(part if isinstance(part, str) else getattr(part, side) for part in parts).split()
        assert len(kept) == len(set(kept))
        assert [each for each in kept if each[0] == side[0]] == [
            each for each in edited(edits, side[0]).split() if each[0] == side[0]
        ]
