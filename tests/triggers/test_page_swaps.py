"""Prices that swap places are news, and plans that move are not."""

from tests.triggers.test_pages import said, show, watching


def plans(team, business, updated="10:00"):
    return ["Team", team, "Buy", "Business", business, "Buy", f"Updated {updated}"]


def test_two_plans_that_swap_their_prices_are_told_once_though_they_swap_back(bench):
    first, swapped = plans("799,00 €", "1.799,00 €"), plans("1.799,00 €", "799,00 €")
    watching(bench, first)
    show(bench, swapped, first, swapped)
    (post,) = said(bench)
    assert "after “Team”, “799,00 €” → “1.799,00 €”" in post and "after “Business”, “1.799,00 €” → “799,00 €”" in post


def test_a_swap_is_told_beside_another_change(bench):
    watching(bench, plans("$49/mo", "$99/mo"))
    show(bench, plans("$99/mo", "$49/mo", "11:00"))
    assert "after “Team”, “$49/mo” → “$99/mo”" in said(bench)[0]


def test_plans_that_move_and_neighbouring_prices_that_do_are_no_news(bench):
    watching(bench, ["Team", "$49", "Business", "$99", "Extras", "$1", "$2"])
    show(bench, ["Team", "$49", "Business", "$99", "Extras", "$2", "$1"])
    show(bench, ["Business", "$99", "Team", "$49", "Extras", "$1", "$2"])
    assert said(bench) == []
