// Type-checks the payloads that recording.py has kept in a folder against Slack's own types.

import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import ts from "typescript";

// Slack's `View` also takes the open-ended `Block`, which would let any mistake through.
const TYPES = `
import type { HomeView, KnownBlock, ModalView } from "@slack/types";
type Blocks = { blocks: KnownBlock[] };
type Posted = Partial<Blocks>;
type Shown = { view: (Omit<HomeView, "blocks"> & Blocks) | (Omit<ModalView, "blocks"> & Blocks) };
// @ts-expect-error This shows that the check can fail.
const unknownKey: Posted = { blocks: [{ type: "divider", colour: "red" }] };
`;

const folder = process.argv[2];
const payloads = readdirSync(folder).map((name, number) => {
  const payload = JSON.stringify(JSON.parse(readFileSync(join(folder, name), "utf8")), null, 1);
  return `const sent${number}: ${name.split("-")[0]} = ${payload};`;
});
const file = fileURLToPath(new URL("sent.ts", import.meta.url));
writeFileSync(file, [TYPES, ...payloads].join("\n"));

const options = { strict: true, noEmit: true, skipLibCheck: true, module: ts.ModuleKind.NodeNext };
const faults = ts.getPreEmitDiagnostics(ts.createProgram([file], options));
const host = ts.createCompilerHost(options);
console.log(ts.formatDiagnostics(faults.slice(0, 20), host));
console.log(`${payloads.length} shapes checked against @slack/types: ${faults.length} faults.`);
process.exit(faults.length || !payloads.length ? 1 : 0);
