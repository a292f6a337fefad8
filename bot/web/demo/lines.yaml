# What the stand-in model says in the demo's week, in order, by trigger or by kind of run.
morning_digest:
  - "**One review is open:** #408, *Retry failed webhooks*. The help desk is quiet."
  - "**#411 still waits for you.** It holds up the invoice migration. Nothing else is stale."
  - "**#411 is now the oldest open review.** #408 was merged. No customer is waiting."
  - "**Nothing is urgent.** #411 has your comments, and the help desk is quiet."
  - "**Exports are the theme:** large ones time out, and a fix is being written."
  - "**One customer is blocked** by an empty export (ticket 7731). The fix streams the file."
  - |
    **Two things for today**
    1. Review #419, *Stream large exports*. Ticket 7731 waits for it.
    2. Pick a night for the invoice migration.
  # The week in which the clocks go forward may have eight of each.
  - "**#419 and #423 wait for you.** Review #419 first: ticket 7731 depends on it."
evening_wrap_up:
  - Sign-ups are level. One review is open.
  - "#408 was merged. Sign-ups rose a little."
  - A quiet day. Nothing new waits for you.
  - Sign-ups keep rising. The ledger change has its second review.
  - Sign-ups had their best day this month.
  - The export fix is nearly ready. Sign-ups are on course.
  - Sign-ups are on course, and one customer still waits for the export fix.
  - Two reviews are open. Sign-ups are on course.
review_requests:
  - "#411, *Move invoices to the new ledger*, is blocked on your review. It changes how refunds are rounded."
  - HEARTBEAT_OK
  - "#419, *Stream large exports*, needs your review. It fixes the empty export in ticket 7731."
  - "#423, *Drop the old invoices table*, asks for your review. Hold it until the migration has run: it removes the way back."
help_desk:
  - "**Ticket 7704 has waited longest:** a refund is missing. 7709, a missing invoice, may have the same cause."
  - "**Ticket 7731 is blocked:** their export comes out empty, and they have no way round it."
competitor_news:
  - tool: remember
    with: {fact: Globex's starter plan is free.}
  - Globex made its starter plan free. Our pricing page still compares against their old price.
chat:
  - tool: remind
    with: {text: Take a backup of the invoices table before the migration., at: "${within_a_day}"}
  - |
    **Rollback first:** keep the old table, so that going back is one switch. That means holding #423.

    Then check:
    - that both ledgers give the same totals for last month
    - that no export is running when you start

    I will remind you to take a backup.
reflection:
  - json:
      outcome: partial
      next_check_at: "${in_two_days}T10:00"
      reason: Ask how the invoice migration went
      user_model_updates: {local: [Wants the rollback plan first]}
goal-1:
  - Three tickets are open, and two of them are about billing.
  - No objection.
  - json: {steps: [{task: Draft answers to the billing tickets, agent: support, in_days: 0}]}
  - Both answers are drafted.
  - Two of the three open tickets had one cause, a late invoice run. Answers to both are drafted.
goal-2:
  - Sign-ups stand at 312 a week. Most visitors leave at the card form, so that is the place to start.
  - Without a card we will get more trial tickets. Put a short guide in the welcome mail first.
  - json: {steps: [{task: Draft a welcome guide for trials, agent: support, in_days: 0}]}
  - The draft has five steps, and answers the three most common questions.
  - The welcome guide is drafted. Next is a trial that needs no card.
  - 338, up by 26. It is too early to credit the guide.
  - No objection.
  - json: {steps: [{task: Propose a trial that needs no card, agent: growth, in_days: 0}]}
  - Proposed for half of all visitors, for one week.
  - Sign-ups are at 338. A trial without a card is proposed for half of all visitors.
  - Sign-ups are at 371. The half without a card signs up a third more often.
  - Check that these trials are used, and not just started.
  - json: {steps: [{task: Compare how much each half uses the product, agent: growth, in_days: 9}]}
  - Sign-ups are at 371, and the trial without a card is ahead. It runs on until its use can be compared.
  - Sign-ups are at 402. At this pace the goal is met ahead of its deadline.
  - The pricing page is out of date since Globex went free, and people ask about it.
  - json:
      steps:
        - {task: Collect what customers ask about Globex's free plan, agent: support, in_days: 4}
        - {task: Compare how much each half uses the product, agent: growth, in_days: 7}
  - "**402 a week, up from 312**, and on course. Next: what customers ask about Globex, and whether trials without a card stay."
