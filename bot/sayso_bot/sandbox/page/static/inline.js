// Text objects, mrkdwn and rich-text leaves.

import { fillDate } from "./dates.js";
import { el } from "./dom.js";
import { reveal, state } from "./store.js";

const EMOJI = new Map(
  Object.entries({
    alarm_clock: "⏰", bell: "🔔", hourglass: "⌛", hourglass_flowing_sand: "⏳", no_entry: "⛔",
    no_entry_sign: "🚫", pencil2: "✏️", rotating_light: "🚨", speech_balloon: "💬", warning: "⚠️",
    white_check_mark: "✅", x: "❌",
  }),
);
const STYLE_TAGS = { bold: "strong", italic: "em", strike: "s", code: "code" };
const MARK_TAGS = { "*": "strong", _: "em", "~": "s" };
const MARKUP = new RegExp(
  [
    "```\\n?(?<fenced>[^]+?)\\n?```\\n?",
    "^(?:>|&gt;) ?(?<quoted>.*)\\n?",
    "`(?<code>[^`\\n]+)`",
    "<(?<target>[^<>|]+)(?:\\|(?<label>[^<>]*))?>",
    "(?<![\\p{L}\\p{N}])(?<mark>[*_~])(?=\\S)(?<marked>.+?)(?<=\\S)\\k<mark>(?![\\p{L}\\p{N}])",
  ].join("|"),
  "gmu",
);

const decode = (text) => text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");
const emoji = (name) => EMOJI.get(name) ?? `:${name}:`;
const prose = (text) => decode(text).replace(/:([a-z_][a-z0-9_]*):/g, (_, name) => emoji(name));

export const plain = (object) => (object.emoji === false ? decode : prose)(object.text);
export const text = (object) => (object.type === "mrkdwn" ? mrkdwn(object.text) : [plain(object)]);

function mrkdwn(source) {
  const nodes = [];
  let done = 0;
  for (const match of source.matchAll(MARKUP)) {
    nodes.push(prose(source.slice(done, match.index)), markup(match.groups));
    done = match.index + match[0].length;
  }
  return [...nodes, prose(source.slice(done))];
}

function markup({ fenced, quoted, code, target, label, mark, marked }) {
  if (fenced) return el("pre", {}, decode(fenced));
  if (code) return el("code", {}, decode(code));
  if (mark) return el(MARK_TAGS[mark], {}, mrkdwn(marked));
  if (target) return token(decode(target), label && decode(label));
  return el("blockquote", {}, mrkdwn(quoted));
}

function token(target, label) {
  const [kind, id, template] = target.split("^");
  if (kind === "!date") return template && Number(id) ? fillDate(Number(id), template) : (label ?? "");
  if (kind === "!subteam") return group(id);
  if (target[0] === "@") return person(target.slice(1));
  if (target[0] === "#") return channel(target.slice(1));
  if (target[0] === "!") return mention(`@${target.slice(1)}`, true);
  return link(target, label);
}

export function leaf(part) {
  const tags = Object.keys(STYLE_TAGS).filter((style) => part.style?.[style]);
  return tags.reduce((inner, style) => el(STYLE_TAGS[style], {}, inner), bareLeaf(part));
}

function bareLeaf(part) {
  switch (part.type) {
    case "user": return person(part.user_id);
    case "usergroup": return group(part.usergroup_id);
    case "channel": return channel(part.channel_id);
    case "broadcast": return mention(`@${part.range}`, true);
    case "link": return link(part.url, part.text);
    case "emoji": return emoji(part.name);
    case "date": return fillDate(part.timestamp, part.format);
    default: return part.text;
  }
}

const nameIn = (list, id) => list.find((each) => each.id === id)?.name ?? id;
const mention = (name, isMe) => el("span", { class: isMe ? "mention me" : "mention" }, name);
const person = (id) => mention(`@${nameIn(state.people, id)}`, id === state.user);
const group = (id) => mention(`@${state.groups[id] ?? id}`);
const channel = (id) => mention(`#${nameIn(state.channels, id)}`);

function link(url, label) {
  if (!/^(https?|mailto):/i.test(url)) return label || url;
  const onclick = (event) => {
    event.preventDefault();
    follow(url);
  };
  return el("a", { href: url, rel: "noreferrer", onclick }, label || url);
}

// A permalink leads to its message on this page; any other address opens in a new tab.
export async function follow(url) {
  const path = url.startsWith(state.archives) ? url.slice(state.archives.length) : "";
  const [, channel, seconds, rest] = path.match(/^(\w+)\/p(\d+)(\d{6})/) ?? [];
  if (channel) (await reveal({ channel, ts: `${seconds}.${rest}` }))?.focus();
  else if (/^(https?|mailto):/i.test(url)) window.open(url, "_blank", "noreferrer");
}
