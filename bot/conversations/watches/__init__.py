"""Making a watch: from what a model asks for, through a trial, to a card."""
