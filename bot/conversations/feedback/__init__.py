"""From 👎, "Less like this" or a reply to a card with a rule."""
