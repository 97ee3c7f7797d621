"""Cases, questions, policy, forms and reminder times. No I/O; the clock is passed in."""
