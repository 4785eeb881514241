// Sends a headline through the pipeline and opens its signal.

import { post } from "../api.js";
import { h } from "../dom.js";
import { on } from "../events.js";
import { outcomeLine } from "./states.js";

const PATIENCE_MS = 6000;

const noSignal = () => [
  "No signal so far. A headline is dropped if it repeats a recent one, or names no company ",
  ["that is on the ", h("a", { href: "#/watchlist" }, "watchlist"), " or linked to one."],
];

export function tryBox(lifetime, open) {
  const isLive = document.documentElement.dataset.mode === "live";
  const outcome = outcomeLine();
  const input = h("input", {
    "aria-label": "Try a headline",
    placeholder: isLive ? "Try a headline (published like any other news)" : "Try a headline",
    maxlength: 2000,
    autocomplete: "off",
    required: "",
  });
  let awaited = null;
  on("signal", lifetime, (signal) => {
    if (awaited && signal.item.metadata.request_id === awaited.id) awaited.resolve(signal);
  });

  async function judge() {
    const id = crypto.getRandomValues(new Uint32Array(2)).join("-");
    const arrival = new Promise((resolve) => {
      awaited = { id, resolve };
      setTimeout(resolve, PATIENCE_MS);
    });
    await post("news", {
      headline: input.value,
      source: "dashboard",
      published_at: new Date().toISOString(),
      metadata: { request_id: id },
    });
    const signal = await arrival;
    if (!signal) return noSignal();
    input.value = "";
    open(signal);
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
