// Where the visitor is, what the server last said about it, and how to act on it.

const POLL_MS = 400;
const PAGE = 100;

// Kept in the address, so that a reload stays put, Back goes back, and two tabs can be two people.
function inAddress() {
  const saved = new URLSearchParams(location.hash.slice(1));
  return Object.fromEntries(["user", "place", "thread"].map((key) => [key, saved.get(key) ?? ""]));
}

const where = { ...inAddress(), limit: PAGE };
const listeners = [];
let asked = 0;
let shown = 0;

export let state = null;
export let reachable = true;

export function onChange(listener) {
  listeners.push(listener);
}

export async function request(path, options) {
  const response = await fetch(`/sandbox/${path}`, options).catch(() => {
    throw new Error("The sandbox is not running.");
  });
  const answer = await response.json().catch(() => ({}));
  if (!response.ok) throw new Error(answer.message ?? `The sandbox answered ${response.status}.`);
  return answer;
}

async function refresh() {
  const turn = ++asked;
  const fresh = await request(`state?${new URLSearchParams(where)}`).catch(() => null);
  if (turn < shown) return;
  shown = turn;
  reachable = fresh !== null;
  state = fresh ?? state;
  if (fresh) where.user = fresh.user; // the address may name nobody, or someone who has left
  if (state) for (const listener of listeners) listener();
}

export async function poll() {
  try {
    await refresh();
  } finally {
    setTimeout(poll, POLL_MS);
  }
}

function move(changes) {
  Object.assign(where, changes);
  shown = asked + 1; // answers on their way describe the place just left
  return refresh();
}

export function go(changes) {
  const address = ({ user, place, thread }) =>
    `#${new URLSearchParams({ user, place: place || state.place, thread })}`;
  const next = address({ ...where, ...changes });
  if (next !== address(where)) history.pushState(null, "", next);
  return move(changes);
}

addEventListener("popstate", () => move(inAddress()));

export const showEarlier = () => go({ limit: where.limit + PAGE });

export async function act(name, body = {}) {
  try {
    return await request(name, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ user: where.user, ...body }),
    });
  } finally {
    await refresh();
  }
}

// Goes to a message, and brings it into view.
export async function reveal({ channel, ts, thread }) {
  const place = state.channels.some(({ id }) => id === channel) ? channel : "dm";
  await go({ place, thread: thread ?? (place === state.place ? where.thread : "") });
  const find = () => document.querySelector(`article[data-ts="${CSS.escape(ts)}"]`);
  if (!find() && state.earlier) await go({ limit: where.limit + state.earlier });
  find()?.scrollIntoView({ block: "nearest" });
  return find();
}
