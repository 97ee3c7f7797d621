// The current person's open modal. The sandbox decides when it opens and closes.

import { drawBlock } from "./blocks.js";
import { byId, reconcile, setText, whileBusy } from "./dom.js";
import { plain } from "./inline.js";
import { showErrors, values } from "./inputs.js";
import { attempt } from "./notice.js";
import { act, onChange, reveal, state } from "./store.js";

const dialog = byId("modal");
const body = byId("modal-blocks");
let drawnId = null;

onChange(() => {
  const view = state.modal;
  if (view?.id !== drawnId) {
    drawnId = view?.id;
    body.replaceChildren();
    setText(byId("modal-error"), "");
  }
  if (!view) return dialog.close();
  setText(byId("modal-title"), plain(view.title));
  setText(byId("modal-close"), view.close ? plain(view.close) : "Close");
  setText(byId("modal-submit"), view.submit ? plain(view.submit) : "");
  byId("modal-submit").hidden = !view.submit;
  const draw = (block, before) => drawBlock(block, { view: view.id }, before);
  reconcile(body, view.blocks, (block) => block.block_id, draw);
  if (!dialog.open) dialog.showModal();
});

async function submit() {
  setText(byId("modal-error"), "");
  try {
    const { errors, reply } = await act("submit", { view: drawnId, values: values(body) });
    showErrors(body, errors);
    if (reply) await reveal(reply);
  } catch (error) {
    setText(byId("modal-error"), error.message);
  }
}

function close(event) {
  event.preventDefault();
  attempt("close");
}

byId("modal-form").addEventListener("submit", (event) => {
  event.preventDefault();
  whileBusy(byId("modal-submit"), submit);
});
byId("modal-close").addEventListener("click", close);
dialog.addEventListener("cancel", close);
