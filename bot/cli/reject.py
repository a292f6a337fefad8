from bot.cli.deciding import Card, decide_card


def command(card: Card) -> None:
    """Reject a card. What it proposed is not done."""
    decide_card(card, approve=False)
