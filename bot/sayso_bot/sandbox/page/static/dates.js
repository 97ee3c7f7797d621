// Times in the visitor's zone. "Today" is the sandbox's, whose clock may have been moved.

import { state } from "./store.js";

const format = (seconds, options) => new Date(seconds * 1000).toLocaleString("en-US", options);
const midnight = (seconds) => new Date(seconds * 1000).setHours(0, 0, 0, 0);
const NEAR_DAYS = { "-1": "yesterday", 0: "today", 1: "tomorrow" };
const TOKENS = {
  date: { dateStyle: "long" },
  date_short: { dateStyle: "medium" },
  date_long: { dateStyle: "full" },
  time: { timeStyle: "short" },
  time_secs: { timeStyle: "medium" },
};

export function clock(seconds) {
  const day = { weekday: "short", month: "short", day: "numeric" };
  return format(seconds, { ...day, hour: "numeric", minute: "2-digit" });
}

export function fillDate(seconds, template) {
  const near = NEAR_DAYS[Math.round((midnight(seconds) - midnight(state.now)) / 86_400_000)];
  return template.replace(/\{(\w+?)(_pretty)?\}/g, (whole, token, pretty) => {
    if (pretty && near) return near;
    if (token === "date_num") return new Date(seconds * 1000).toLocaleDateString("sv-SE");
    return Object.hasOwn(TOKENS, token) ? format(seconds, TOKENS[token]) : whole;
  });
}
