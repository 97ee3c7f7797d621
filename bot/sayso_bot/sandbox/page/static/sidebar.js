// The list of places, and the switch between people.

import { byId, el, reconcile } from "./dom.js";
import { go, onChange, state } from "./store.js";

const TINTS = 6;
const APP_PLACES = [
  { id: "dm", name: "Direct messages", mark: "@" },
  { id: "home", name: "Home", mark: "⌂" },
];
const read = new Map();

export function placeTitle() {
  const channel = state.channels.find(({ id }) => id === state.place);
  return channel ? `# ${channel.name}` : APP_PLACES.find(({ id }) => id === state.place).name;
}

function withStatus(place) {
  const key = `${state.user} ${place.id}`;
  const count = state.counts[place.id] ?? 0;
  const current = place.id === state.place;
  if (current) read.set(key, count);
  return { mark: "#", ...place, current, unread: count - (read.get(key) ?? 0) };
}

function drawPlace({ id, name, mark, current, unread }) {
  return el(
    "button",
    { type: "button", "aria-current": current && "page", onclick: () => go({ place: id, thread: "" }) },
    el("span", { class: "mark", "aria-hidden": "true" }, mark),
    el("span", { class: "name" }, name),
    unread > 0 && el("span", { class: "badge", "aria-label": `${unread} unread` }, String(unread)),
  );
}

function drawPerson({ id, name, title, index }) {
  const initials = name.split(/\s+/, 2).map((word) => [...word][0]).join("");
  const onchange = () => go({ user: id });
  return el(
    "label",
    { class: "person" },
    el("input", { type: "radio", name: "person", checked: id === state.user, onchange }),
    el("span", { class: `avatar tint-${index % TINTS}`, "aria-hidden": "true" }, initials),
    el("span", { class: "who" }, el("strong", {}, name), el("small", {}, title)),
  );
}

onChange(() => {
  const key = ({ id }) => id;
  const people = state.people.filter(({ gone }) => !gone).map((each, index) => ({ ...each, index }));
  reconcile(byId("channels"), state.channels.map(withStatus), key, drawPlace);
  reconcile(byId("app-places"), APP_PLACES.map(withStatus), key, drawPlace);
  reconcile(byId("people"), people, key, drawPerson);
});
