// The toolbar, and the start of it all. Each imported part draws itself when the state changes.

import "./conversation.js";
import "./modal.js";
import "./start.js";
import { clock } from "./dates.js";
import { byId, setText, whileBusy } from "./dom.js";
import { attempt } from "./notice.js";
import { placeTitle } from "./sidebar.js";
import { onChange, poll, reachable, state } from "./store.js";

function trouble() {
  if (!reachable) return "The sandbox has stopped";
  return state.connected ? "" : "The bot is not connected";
}

onChange(() => {
  setText(byId("place"), placeTitle());
  setText(byId("clock"), clock(state.now));
  setText(byId("connection"), trouble());
});

byId("skip").addEventListener("click", (event) => {
  whileBusy(event.currentTarget, () => attempt("skip"));
});

poll();
