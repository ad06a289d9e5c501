import Reveal from "reveal.js";
import Notes from "reveal.js/plugin/notes";
import "reveal.js/reveal.css";
import "../slides.css";
import { startExplorer } from "./explorer.js";

document.querySelectorAll(".explorer").forEach(startExplorer);
// A control that kept the focus would take the keys that turn the slides.
addEventListener("pointerup", ({ target }) => {
  if (target.matches("[type=range], button")) target.blur();
});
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
