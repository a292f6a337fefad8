"""A seeded random walk through all that can happen to the bot, and an oracle that holds it to its promises."""
