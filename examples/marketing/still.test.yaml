name: While the measure stands still and no step is due, the goal costs nothing more
start: 2027-01-04 08:00
for: 4d
sources:
  signups: {total: 412}
answers:
  - The campaign is running.
  - No objection.
  - No objection.
  - No objection.
  - json: {steps: []}
  - Nothing to do until the campaign shows.
expect:
  outcomes:
    goal-1: [posted, quiet, posted, quiet]    # its first message; debate and plan; the review; Thursday's free look
  modelCalls: 6
