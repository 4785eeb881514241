// Sends a headline through the pipeline and opens its signal.

import { post } from "../api.js";
import { h } from "../dom.js";
import { on } from "../events.js";
import { MODE } from "../routes.js";
import { outcomeLine } from "./states.js";

const PATIENCE_MS = 4000;
const PROMPTS = {
  live: "Try a headline (published like any other news)",
  synthetic: "Try a headline on a watched company",
  replay: "Try a headline",
};

const noSignal = () => [
  "No signal so far. A headline is dropped if it repeats a recent one, or names no company ",
  ["that is on the ", h("a", { href: "#/watchlist" }, "watchlist"), " or linked to one."],
];

export function tryBox(lifetime, open) {
  const outcome = outcomeLine();
  const input = h("input", {
    "aria-label": "Try a headline",
    placeholder: PROMPTS[MODE],
    maxlength: 2000,
    autocomplete: "off",
    required: "",
  });
  let awaited, stopWaiting;
  // A signal that comes after the wait has ended still opens.
  on("signal", lifetime, (signal) => {
    if (!awaited || signal.item.metadata.request_id !== awaited) return;
    [awaited, input.value] = [null, ""];
    stopWaiting?.();
    outcome.say("");
    open(signal);
  });

  async function judge() {
    const id = crypto.getRandomValues(new Uint32Array(2)).join("-");
    awaited = id;
    await post("news", {
      headline: input.value,
      source: "dashboard",
      published_at: new Date().toISOString(),
      metadata: { request_id: id },
    });
    await new Promise((resolve) => {
      stopWaiting = resolve;
      if (awaited !== id) resolve();
      setTimeout(resolve, PATIENCE_MS);
    });
    return awaited === id && noSignal();
  }

  async function submit(event) {
    event.preventDefault();
    button.disabled = true;
    await outcome.run("Asking the jury…", judge);
    button.disabled = false;
  }
  const button = h("button.primary", "Judge");
  return h("form.try", { onsubmit: submit }, input, button, outcome.element);
}
