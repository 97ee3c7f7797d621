// Reads the gallery's scenes as JSON on stdin, and writes one page of HTML for each, as JSON.

import { readFileSync } from "node:fs";
import { json } from "node:stream/consumers";
import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { Message } from "slack-blocks-to-jsx";

const { scenes, names, logo } = await json(process.stdin);
const style = readFileSync(new URL("node_modules/slack-blocks-to-jsx/dist/style.css", import.meta.url));

const mention = ({ id }) => createElement("span", { className: "mention" }, `@${names[id] ?? id}`);
const hooks = { user: mention, usergroup: mention };

// The library shows markup raw where `verbatim` is set, which Slack does not.
const withoutVerbatim = (blocks) =>
  JSON.parse(JSON.stringify(blocks, (key, value) => (key === "verbatim" ? undefined : value)));

function page(messages) {
  const drawn = messages.map((blocks) => {
    const props = { blocks: withoutVerbatim(blocks), name: "Sayso", logo, hooks, theme: "light" };
    return `<article>${renderToStaticMarkup(createElement(Message, props))}</article>`;
  });
  return `<!doctype html><meta charset="utf-8">
    <style>${style}
      body { margin: 0; font-family: Lato, sans-serif; }
      article *:not(table, table *) { overflow-wrap: anywhere !important; }
      article { break-inside: avoid; box-sizing: border-box; padding: 10px 14px; border: 1px solid #eee; }
      .mention { padding: 0 2px; border-radius: 3px; background: #e8f5fa; color: #1264a3; }
    </style>${drawn.join("")}`;
}

const pages = Object.entries(scenes).map(([name, messages]) => [name, page(messages)]);
process.stdout.write(JSON.stringify(Object.fromEntries(pages)));
