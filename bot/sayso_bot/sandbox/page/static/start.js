// The form that starts a case.

import { byId, el, whileBusy } from "./dom.js";
import { notify } from "./notice.js";
import { act, onChange, request, state } from "./store.js";

const dialog = byId("start");
const graph = byId("start-graph");
const requester = byId("start-requester");
const input = byId("start-input");
let samples = {};
let loadedIn = null; // the run of the sandbox that the menus are from
let typed = false; // the input holds something of the visitor's that has not been sent

function showSample() {
  if (!typed || !input.value.trim()) input.value = samples[graph.value] ?? "{}";
}

// Replaces a menu's options, and keeps its choice if that is still among them.
function fill(menu, options, fallback) {
  const chosen = options.find(({ id }) => id === menu.value) ?? fallback;
  menu.replaceChildren(...options.map(({ id, name }) => el("option", { value: id }, name)));
  menu.value = chosen.id;
}

async function loadMenus() {
  if (loadedIn === state.run) return;
  const { run, people } = state;
  samples = await request("samples");
  const graphs = Object.keys(samples).map((name) => ({ id: name, name }));
  if (!graphs.length) {
    throw new Error("No graph here runs in Sayso. Run yours where it is, and its cards appear here.");
  }
  loadedIn = run;
  fill(graph, graphs, graphs[0]);
  fill(requester, people, people.at(-1)); // the last is no approver, so every approver may decide
  showSample();
}

async function open() {
  await loadMenus();
  byId("start-error").textContent = "";
  dialog.showModal();
}

async function start() {
  const form = { graph: graph.value, id: byId("start-id").value, input: input.value };
  try {
    const { notice } = await act("start", { ...form, requester: requester.value });
    byId("start-id").value = "";
    typed = false;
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
input.addEventListener("input", () => (typed = true));
onChange(() => {
  // While the sandbox is away this fails, and the next change tries again.
  if (dialog.open) loadMenus().catch(() => {});
});
