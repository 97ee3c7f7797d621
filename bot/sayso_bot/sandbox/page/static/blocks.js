// Draws Block Kit. `origin` names the message or view that a click comes from.

import { confirmed } from "./confirm.js";
import { el, whileBusy } from "./dom.js";
import { follow, leaf, plain, text } from "./inline.js";
import { input } from "./inputs.js";
import { attempt } from "./notice.js";

const RICH_TAGS = {
  rich_text_section: "div",
  rich_text_preformatted: "pre",
  rich_text_quote: "blockquote",
};

export function drawBlock(block, origin, before) {
  const button = (element) => drawButton(element, { ...origin, block_id: block.block_id });
  switch (block.type) {
    case "header":
      return el("h3", {}, plain(block.text));
    case "section":
      return el(
        "div",
        { class: "section" },
        el(
          "div",
          { class: "blocks" },
          block.text && paragraph(block.text),
          block.fields && el("div", { class: "fields" }, block.fields.map(paragraph)),
        ),
        block.accessory && button(block.accessory),
      );
    case "context":
      return el("div", { class: "context" }, block.elements.map(paragraph));
    case "actions":
      return el("div", { class: "actions" }, block.elements.map(button));
    case "rich_text":
      return el("div", { class: "text" }, block.elements.map(richPart));
    case "table":
      return table(block);
    case "input":
      return input(block, before);
    default:
      return el("hr");
  }
}

const paragraph = (object) => el("div", { class: "text" }, text(object));

function richPart(part) {
  if (part.type !== "rich_text_list") return el(RICH_TAGS[part.type], {}, part.elements.map(leaf));
  const items = part.elements.map((item) => el("li", {}, item.elements.map(leaf)));
  const list = el(part.style === "ordered" ? "ol" : "ul", {}, items);
  list.style.marginInlineStart = `${(part.indent ?? 0) * 1.4}em`;
  return list;
}

function table(block) {
  const cell = (content, column) => {
    const { align = "left", is_wrapped: wrapped } = block.column_settings?.[column] ?? {};
    const parts = content.type === "rich_text" ? content.elements.map(richPart) : content.text;
    return el("td", { class: `${align} ${wrapped ? "wrapped" : ""}` }, parts);
  };
  const rows = block.rows.map((row) => el("tr", {}, row.map(cell)));
  return el("div", { class: "table", tabindex: 0 }, el("table", {}, rows));
}

function drawButton(button, origin) {
  const press = async () => {
    if (button.confirm && !(await confirmed(button.confirm))) return;
    if (button.url) follow(button.url);
    await attempt("click", { ...origin, button });
  };
  const attributes = {
    type: "button",
    class: button.style,
    "aria-label": button.accessibility_label,
    onclick: (event) => whileBusy(event.currentTarget, press),
  };
  return el("button", attributes, plain(button.text));
}
