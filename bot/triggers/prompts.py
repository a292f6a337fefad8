"""What the model is asked by a trigger that has no `prompt` of its own. How to name items is in `agent.prompt`."""

DIGEST = (
    "Write {founder} a short digest, to be read in a minute. Lead with what needs them: for each item, what it is,"
    " why it matters now, and the next step if the data shows one. If nothing needs them, say so. Then tell briefly"
    " what else is new or changed, and what has left a list, grouping items that are alike. Cover every source, an"
    " empty one in a few words. Repeat what you said last time only if it still needs them."
)
HEARTBEAT = (
    "Tell {founder} what here needs them, the most urgent first: for each item, what it is, why it matters now, and"
    " the next step if the data shows one. This interrupts them, so leave out what is routine."
)
THRESHOLD = (
    "These items have met an alert's condition. Tell {founder} in a sentence or two which they are and why that needs"
    " them, with the numbers that show it. Give a cause only if the data shows one."
)
STATUS_CHANGE = (
    "The status of these items has changed. Tell {founder} in a sentence or two what changed, and whether it needs"
    " them and why. Give a cause only if the data shows one."
)
