from bot.cli.deciding import Card, decide_card


def command(card: Card) -> None:
    """Approve a card, wait for what it does, and print the result. It exits 1 if that fails."""
    decide_card(card, approve=True)
