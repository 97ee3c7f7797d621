// The form that starts a case.

import { byId, el, whileBusy } from "./dom.js";
import { notify } from "./notice.js";
import { act, request, state } from "./store.js";

const dialog = byId("start");
const graph = byId("start-graph");
const requester = byId("start-requester");
let samples = null;

function showSample() {
  byId("start-input").value = samples[graph.value] ?? "{}";
}

async function open() {
  if (!samples) {
    samples = await request("samples");
    graph.append(...Object.keys(samples).map((name) => el("option", {}, name)));
    showSample();
    requester.append(...state.people.map(({ id, name }) => el("option", { value: id }, name)));
    // The last is no approver, so every approver may decide.
    requester.selectedIndex = requester.length - 1;
  }
  byId("start-error").textContent = "";
  dialog.showModal();
}

async function start() {
  const form = { graph: graph.value, id: byId("start-id").value, input: byId("start-input").value };
  try {
    const { notice } = await act("start", { ...form, requester: requester.value });
    byId("start-id").value = "";
    dialog.close();
    notify(notice);
  } catch (error) {
    byId("start-error").textContent = error.message;
  }
}

byId("open-start").addEventListener("click", (event) => {
  whileBusy(event.currentTarget, open).catch((error) => notify(error.message, "trouble"));
});
byId("start-cancel").addEventListener("click", () => dialog.close());
byId("start-form").addEventListener("submit", (event) => {
  event.preventDefault();
  whileBusy(event.currentTarget, start);
});
graph.addEventListener("change", showSample);
