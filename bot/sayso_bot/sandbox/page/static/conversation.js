// The messages of a channel, the thread beside them, and the Home tab.

import { drawBlock } from "./blocks.js";
import { fillDate } from "./dates.js";
import { byId, el, reconcile } from "./dom.js";
import { attempt } from "./notice.js";
import { go, onChange, showEarlier, state } from "./store.js";

const NEAR_END_PX = 40;
const when = (ts) => fillDate(Number(ts), "{date_short_pretty} at {time}");
let homeOpenedBy = null;

function drawMessage({ channel, ts, blocks, private: isPrivate, replies, lastReply }) {
  return el(
    "article",
    { role: "article", class: isPrivate && "private", "data-ts": ts, tabindex: -1 },
    el("img", { src: "/sandbox/static/icon.svg", alt: "", width: 34, height: 34 }),
    el(
      "div",
      { class: "byline" },
      el("strong", {}, "Sayso"),
      el("time", {}, when(ts)),
      isPrivate && el("span", { class: "only-you" }, "Only visible to you"),
    ),
    el("div", { class: "blocks card" }, blocks.map((block) => drawBlock(block, { channel, ts }))),
    replies > 0 && threadLink(ts, replies, lastReply),
  );
}

function threadLink(ts, replies, lastReply) {
  const onclick = async () => {
    await go({ thread: ts });
    byId("close-thread").focus();
  };
  const label = replies === 1 ? "1 reply" : `${replies} replies`;
  return el(
    "div",
    { class: "thread-link" },
    el("button", { type: "button", class: "quiet", onclick }, label),
    el("span", {}, `Latest ${when(lastReply)}`),
  );
}

// Follows new messages, unless the reader has scrolled away from the end.
function drawLog(scroller, log, name, messages) {
  const atEnd = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < NEAR_END_PX;
  const [height, moved] = [scroller.scrollHeight, log.dataset.name !== name];
  log.dataset.name = name;
  // Mentions of "me" and words like "today" go stale even when the message does not change.
  const drawnFor = [state.user, fillDate(state.now, "{date_num}")];
  reconcile(log, messages.map((each) => ({ ...each, drawnFor })), ({ ts }) => ts, drawMessage);
  if (moved || (atEnd && scroller.scrollHeight !== height)) scroller.scrollTop = scroller.scrollHeight;
}

function drawHome() {
  // A restarted sandbox has forgotten its Home tabs, so the bot must hear of the visit again.
  const visitor = state.place === "home" && state.connected ? `${state.run} ${state.user}` : null;
  if (visitor && visitor !== homeOpenedBy) attempt("home");
  homeOpenedBy = visitor;
  const { id, blocks } = state.home ?? { blocks: [] };
  const draw = (block, before) => drawBlock(block, { view: id }, before);
  reconcile(byId("home-blocks"), blocks, (block) => `${id} ${block.block_id}`, draw);
}

onChange(() => {
  const atHome = state.place === "home";
  byId("home").hidden = !atHome;
  byId("conversation").hidden = byId("composer").hidden = atHome;
  byId("thread").hidden = !state.thread;
  byId("earlier").hidden = !state.earlier;
  byId("empty").hidden = state.messages.length > 0;
  drawLog(byId("conversation"), byId("messages"), state.channel, state.messages);
  // Inside its own thread, a message needs no link to it.
  const thread = (state.thread ?? []).map((each) => ({ ...each, replies: 0, lastReply: null }));
  drawLog(byId("thread-scroller"), byId("replies"), thread[0]?.ts ?? "", thread);
  drawHome();
});

byId("earlier").addEventListener("click", showEarlier);

byId("close-thread").addEventListener("click", async () => {
  const parent = byId("messages").querySelector(`[data-ts="${state.thread?.[0]?.ts}"]`);
  await go({ thread: "" });
  parent?.focus({ preventScroll: true });
});

byId("composer").addEventListener("submit", (event) => {
  event.preventDefault();
  const box = byId("command");
  const line = box.value;
  if (!line.trim()) return;
  box.value = "";
  attempt("command", { channel: state.channel, line }).then((worked) => {
    if (!worked && !box.value) box.value = line;
  });
});
