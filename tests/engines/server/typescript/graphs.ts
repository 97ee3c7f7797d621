// The graphs that the TypeScript dev server runs. python/graphs.py has the same ones.
// Each payment is a line in the file that LEDGER names, so that tests see what really ran.

import { appendFileSync, existsSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { AIMessage } from "@langchain/core/messages";
import { Annotation, START, StateGraph, interrupt } from "@langchain/langgraph";
import { createAgent, humanInTheLoopMiddleware, tool } from "langchain";
import { z } from "zod";

const State = Annotation.Root({
  amount: Annotation<number>(),
  card: Annotation<string>(),
  wait_while: Annotation<string>(), // a file; paying waits until it is gone
  fail_while: Annotation<string>(), // a file; paying throws while it is there
  answers: Annotation<unknown[]>({ reducer: (a, b) => a.concat(b), default: () => [] }),
});
type Values = typeof State.State;

function note(entry: object, config: any) {
  const { thread_id: thread, ledger = null } = config.configurable;
  const line = JSON.stringify({ ...entry, thread, ledger, context: config.context ?? {} });
  appendFileSync(process.env.LEDGER!, line + "\n");
}

function asks(...questions: string[]) {
  return ({ amount, card }: Values) => ({
    answers: questions.map((question) => interrupt({ question, amount, card })),
  });
}

async function pay(state: Values, config: any) {
  while (state.wait_while && existsSync(state.wait_while)) await setTimeout(50);
  if (state.fail_while && existsSync(state.fail_while)) {
    throw new Error(`The bank refused card ${state.card}`);
  }
  if (state.answers.every(Boolean)) note({ amount: state.amount, answers: state.answers }, config);
  return {};
}

function chain(nodes: [string, any][], options = {}) {
  const builder = new StateGraph(State).addSequence([...nodes, ["pay", pay]]);
  return builder.addEdge(START, nodes[0][0]).compile(options);
}

export const one = chain([["ask", asks("Pay?")]]);
export const three = chain([["ask", asks("First?", "Second?", "Third?")]]);
export const seq = chain([["legal", asks("Legal?")], ["finance", asks("Finance?")]]);
export const stops = chain([["prepare", () => ({})]], { interruptBefore: ["pay"] });
const inner = new StateGraph(State).addNode("ask", asks("Pay?")).addEdge(START, "ask").compile();
export const nested = chain([["review", inner]]);
export const parallel = new StateGraph(State)
  .addNode("legal", asks("Legal?"))
  .addNode("finance", asks("Finance?"))
  .addNode("pay", pay)
  .addEdge(START, "legal")
  .addEdge(START, "finance")
  .addEdge(["legal", "finance"], "pay")
  .compile();
export const mixed = new StateGraph(State)
  .addNode("legal", asks("Legal?"))
  .addNode("bank", stops)
  .addEdge(START, "legal")
  .addEdge(START, "bank")
  .compile();

const refund = tool(
  ({ amount }, config) => {
    note({ amount }, config);
    return `Refunded ${amount}`;
  },
  { name: "refund", description: "Pay money back.", schema: z.object({ amount: z.number() }) },
);

/** Calls the refund tool once in each turn. */
class Scripted extends BaseChatModel {
  _llmType() {
    return "scripted";
  }

  bindTools() {
    return this;
  }

  async _generate(messages: any[]) {
    const call = { name: "refund", args: { amount: 500 }, id: `call${messages.length}` };
    const tool_calls = messages.at(-1).type === "human" ? [call] : [];
    return { generations: [{ text: "Ok", message: new AIMessage({ content: "Ok", tool_calls }) }] };
  }
}

export const agent = createAgent({
  model: new Scripted({}),
  tools: [refund],
  middleware: [humanInTheLoopMiddleware({ interruptOn: { refund: true } })],
}).graph;

// The agent's messages stay out of this graph's state.
async function delegate() {
  await agent.invoke({ messages: [{ role: "user", content: "Refund me" }] });
  return {};
}

export const helper = new StateGraph(State)
  .addNode("delegate", delegate, { subgraphs: [agent] })
  .addEdge(START, "delegate")
  .compile();

// What tests/engines/sample.py is in Python.
export const sample = new StateGraph(
  Annotation.Root({
    amounts: Annotation<number[]>(),
    fails_while: Annotation<string>(),
    answers: Annotation<string[]>(),
    log: Annotation<string[]>({ reducer: (a, b) => a.concat(b), default: () => [] }),
  }),
)
  .addNode("ask", ({ amounts }) => ({
    answers: amounts.map((amount) => interrupt({ amount, card_number: "4000123412341234" })),
  }))
  .addNode("pay", ({ amounts, answers, fails_while }) => {
    if (fails_while && existsSync(fails_while)) throw new Error("The bank is closed.");
    return { log: amounts.map((n, i) => `${answers[i] === "yes" ? "paid" : "kept"} ${n}`) };
  })
  .addEdge(START, "ask")
  .addEdge("ask", "pay")
  .compile();

// What `twice` of tests/faults/shapes.py is in Python.
export const twice = new StateGraph(
  Annotation.Root({
    amount: Annotation<number>(),
    got: Annotation<string[]>({ reducer: (a, b) => a.concat(b), default: () => [] }),
  }),
)
  .addNode("both", () => ({
    got: ["First", "Second"].map((title) => {
      const answer = interrupt({ question: `${title}?` });
      return `${title}=${answer ? "True" : "False"}`;
    }),
  }))
  .addNode("end", () => ({ got: ["end"] }))
  .addEdge(START, "both")
  .addEdge("both", "end")
  .compile();
