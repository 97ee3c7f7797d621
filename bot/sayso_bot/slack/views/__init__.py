"""Pure builders of what Slack shows: no I/O, and the clock is passed in."""
