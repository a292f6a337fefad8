"""The check between the model and the outbox. `answer` is the stage, and each other module is one of its steps."""
