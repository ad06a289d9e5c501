import { ask, LoadError } from "./python.js";

const MEGABYTES = Math.round(DOWNLOAD.bytes / 1e6);

export function startExplorer(form, number) {
  const status = form.querySelector("[role=status]");
  const scenes = [...form.querySelectorAll(".scene")];
  const stills = scenes.map((scene) => scene.lastChild.innerHTML);
  const rows = [...form.querySelectorAll(".control")];
  let asked = {};
  let drawn = stateOf(asked);
  let busy = false;

  function stateOf(wishes) {
    return JSON.stringify([sceneInView()?.dataset.width, wishes]);
  }

  function sceneInView() {
    return scenes.find((scene) => getComputedStyle(scene).display !== "none");
  }

  // Only the newest wish is sent, so frames never queue up.
  async function draw() {
    if (busy) return;
    busy = true;
    try {
      let reply;
      while (drawn !== stateOf(asked)) {
        const scene = sceneInView();
        drawn = stateOf(asked);
        const request = { task: "frame", file: `/${number}`, width: scene.dataset.width, asked };
        reply = await ask(structuredClone(request), status, { address: form.dataset.file });
        scene.lastChild.innerHTML = reply.svg;
        status.textContent = "";
      }
      if (reply) showValues(reply.controls);
    } catch (error) {
      form.reset();
      const what = error instanceof LoadError ? "could not be loaded" : "stopped";
      status.textContent = `Python ${what}, so this is a still. ${error.message} Move a slider to try again.`;
    }
    busy = false;
  }

  function showValues(controls) {
    for (const row of rows) {
      const [slider, box] = row.querySelectorAll("input");
      const { stop, value } = controls[row.dataset.name];
      slider.value = stop;
      slider.ariaValueText = box.value = value;
    }
  }

  for (const row of rows) {
    const [slider, box] = row.querySelectorAll("input");
    const wish = (it) => {
      asked[row.dataset.name] = it;
      drawn = null;
      draw();
    };
    slider.oninput = () => wish({ stop: slider.valueAsNumber });
    box.onchange = () => {
      if (Number.isFinite(box.valueAsNumber)) wish({ value: box.valueAsNumber });
      else box.value = slider.ariaValueText;
    };
  }
  form.onsubmit = (event) => event.preventDefault();
  form.onreset = () => {
    asked = {};
    drawn = busy ? null : stateOf(asked);
    scenes.forEach((scene, index) => {
      scene.lastChild.innerHTML = stills[index];
    });
    for (const row of rows) {
      const [slider, box] = row.querySelectorAll("input");
      slider.ariaValueText = box.defaultValue;
    }
  };
  // A phone that is turned gets the other scene, which must catch up.
  addEventListener("resize", () => Object.keys(asked).length && draw());
  for (const part of form.querySelectorAll("[disabled]")) part.disabled = false;
  status.textContent = `Moving a slider loads Python, ${MEGABYTES} MB the first time.`;
}
