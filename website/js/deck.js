import Reveal from "reveal.js";
import Notes from "reveal.js/plugin/notes";
import "reveal.js/reveal.css";
import "../slides.css";
import { startExplorer } from "./explorer.js";

document.querySelectorAll(".explorer").forEach(startExplorer);
// reveal.js ignores keys while a control has the focus. The arrows should move it, but not these.
const TURNS = { " ": "next", PageDown: "next", PageUp: "prev" };
addEventListener("keydown", (event) => {
  if (!event.target.matches("input") || !TURNS[event.key]) return;
  event.preventDefault();
  event.target.blur();
  window.deck[TURNS[event.key]]();
});
addEventListener("pointerup", ({ target }) => target.matches("button") && target.blur());
for (const image of document.images) image.loading = "eager";

await MathJax.startup.promise;
window.deck = new Reveal({
  width: 1280,
  height: 720,
  margin: 0,
  center: false,
  hash: true,
  transition: "none",
  controls: false,
  slideNumber: "c/t",
  scrollActivationWidth: null,
  pdfSeparateFragments: false,
  pdfMaxPagesPerSlide: 1,
  plugins: [Notes],
});
await window.deck.initialize();
