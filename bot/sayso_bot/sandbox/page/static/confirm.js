// A button's "are you sure?" dialog.

import { byId } from "./dom.js";
import { plain, text } from "./inline.js";

export function confirmed(question) {
  const dialog = byId("confirm");
  byId("confirm-title").textContent = plain(question.title);
  byId("confirm-text").replaceChildren(...text(question.text));
  byId("confirm-no").textContent = plain(question.deny);
  byId("confirm-yes").textContent = plain(question.confirm);
  byId("confirm-yes").className = question.style ?? "primary";
  dialog.returnValue = "no"; // Escape leaves it as it is
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true });
  });
}
