"""The use cases that Slack, the API and the jobs all call."""
