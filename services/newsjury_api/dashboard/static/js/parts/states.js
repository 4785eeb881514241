// Empty, failed and busy states.

import { fill, h } from "../dom.js";
import { on } from "../events.js";

export const empty = (title, ...advice) => h("div.empty", h("strong", title), h("p", advice));

export const failure = (error, retry) =>
  h(
    "div.empty.failed",
    h("strong", "This could not be loaded"),
    h("p", error.message),
    h("button", { type: "button", onclick: retry }, "Try again"),
  );

/** Fills `node` with what `render` gives: now, after a resync, and when the result is called. */
export function loader(node, lifetime, render) {
  let latest = 0;
  async function load() {
    const turn = ++latest;
    const content = await render().catch((error) => failure(error, load));
    if (turn === latest && !lifetime.aborted) fill(node, content);
  }
  on("resync", lifetime, load);
  fill(node, h("p.loading", "Loading…"));
  load();
  return load;
}

/** A line that says how a user's action went. `run` shows the text that its work gives. */
export function outcomeLine() {
  const element = h("p.outcome", { role: "status" });
  const say = (content, state = "") => {
    element.dataset.state = state;
    fill(element, content);
  };
  async function run(doing, work) {
    say(doing);
    try {
      say(await work());
    } catch (error) {
      say(error.message, "failed");
    }
  }
  return { element, say, run };
}
