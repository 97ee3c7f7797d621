// One line of news or trouble, over the messages.

import { byId, el } from "./dom.js";
import { act, reveal } from "./store.js";

const SHOWN_MS = 10_000;
let timer;

export function notify(text, kind = "news") {
  clearTimeout(timer);
  byId("notice").replaceChildren(el("p", { class: kind }, text));
  timer = setTimeout(() => byId("notice").replaceChildren(), SHOWN_MS);
}

// Acts, shows what came of it, and says whether it worked.
export async function attempt(name, body) {
  try {
    const { notice, reply } = await act(name, body);
    if (notice) notify(notice);
    if (reply) await reveal(reply);
    return true;
  } catch (error) {
    // An open modal makes the rest of the page inert.
    if (byId("modal").open) byId("modal-error").textContent = error.message;
    else notify(error.message, "trouble");
    return false;
  }
}
