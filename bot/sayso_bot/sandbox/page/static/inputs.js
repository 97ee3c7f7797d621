// Input blocks. The sandbox checks what is entered, so the page and the tests get the same errors.

import { el } from "./dom.js";
import { plain, text } from "./inline.js";
import { state } from "./store.js";

const fields = new WeakMap();
let count = 0;

// `before` is the node that this one replaces. What was entered survives while the ids stay.
export function input(block, before) {
  const { element } = block;
  const id = `input-${++count}`;
  const earlier = fields.get(before);
  const same = earlier?.element.action_id === element.action_id && earlier.element.type === element.type;
  const { control, read } = controlFor(element)(element, same ? earlier.read() : initial(element), id);
  const error = el("p", { id: `${id}-error`, class: "error", role: "alert" });
  control.id = id;
  control.setAttribute("aria-labelledby", `${id}-label`);
  control.setAttribute("aria-describedby", `${id}-hint ${id}-error`);
  const node = el(
    "div",
    { class: "field" },
    el("label", { id: `${id}-label`, for: id }, plain(block.label)),
    block.optional && el("span", { class: "hint" }, " (optional)"),
    control,
    block.hint && el("p", { id: `${id}-hint`, class: "hint" }, plain(block.hint)),
    error,
  );
  fields.set(node, { blockId: block.block_id, element, control, error, read });
  return node;
}

const fieldsIn = (container) => [...container.children].flatMap((node) => fields.get(node) ?? []);

export function values(container) {
  return Object.fromEntries(fieldsIn(container).map(({ blockId, read }) => [blockId, read()]));
}

export function showErrors(container, errors) {
  for (const { blockId, control, error } of fieldsIn(container)) {
    const wrong = Object.hasOwn(errors, blockId);
    error.textContent = wrong ? errors[blockId] : "";
    control.ariaInvalid = String(wrong);
  }
  const first = container.querySelector("[aria-invalid=true]");
  (first?.querySelector("input") ?? first)?.focus();
}

const initial = (element) =>
  element.initial_value ??
  element.initial_date ??
  element.initial_user ??
  element.initial_option ??
  element.initial_options;

function controlFor({ type, options }) {
  if (type === "users_select") return personMenu;
  if (!options) return box;
  return type === "static_select" ? menu : ticks;
}

function box(element, value) {
  const control = el(element.multiline ? "textarea" : "input", {
    type: element.type === "datepicker" && "date",
    inputmode: element.type === "number_input" && "decimal",
    rows: element.multiline && 4,
    placeholder: element.placeholder && plain(element.placeholder),
    autocomplete: "off",
  });
  control.value = value ?? "";
  // A browser rewrites line breaks, which must not make an untouched value look edited.
  const untouched = control.value;
  return { control, read: () => (control.value === untouched ? value : control.value) };
}

function menu({ options, placeholder }, chosen) {
  const control = el(
    "select",
    {},
    el("option", {}, placeholder ? plain(placeholder) : "Choose one"),
    options.map((each) => el("option", { selected: each.value === chosen?.value }, plain(each.text))),
  );
  return { control, read: () => options[control.selectedIndex - 1] ?? null };
}

function personMenu({ placeholder }, chosen) {
  const present = state.people.filter(({ gone }) => !gone);
  const options = present.map(({ id, name }) => ({ value: id, text: { text: name } }));
  const { control, read } = menu({ options, placeholder }, { value: chosen });
  return { control, read: () => read()?.value ?? null };
}

function ticks({ type, options }, chosen, name) {
  const single = type === "radio_buttons";
  const ticked = [chosen ?? []].flat().map(({ value }) => value);
  const boxes = options.map(({ value }) =>
    el("input", { type: single ? "radio" : "checkbox", name, checked: ticked.includes(value) }),
  );
  const rows = options.map(({ text: label, description }, index) => {
    const hint = description && el("span", { class: "hint" }, text(description));
    return el("label", {}, boxes[index], el("span", {}, text(label)), hint);
  });
  const all = () => options.filter((_, index) => boxes[index].checked);
  return {
    control: el("div", { class: "ticks", role: single ? "radiogroup" : "group" }, rows),
    read: () => (single ? (all()[0] ?? null) : all()),
  };
}
