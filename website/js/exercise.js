import { ask, LoadError } from "./python.js";
import { recall, remember, whenChangedElsewhere } from "./saved.js";

const FAILED = "not right yet";

export async function startExercise(root) {
  const { name } = root.dataset;
  const [status, verdict] = root.querySelectorAll("[role=status], .verdict");
  const [check, stop, again] = root.querySelectorAll("button");
  const still = root.querySelector(".editor pre");
  const starter = still.textContent;
  const stateShown = document.querySelector(`[data-state-of="${name}"]`);
  const showState = (state) => state && stateShown.replaceChildren(state);
  showState(recall(name, "state"));

  let editor;
  try {
    const code = recall(name, "code") ?? starter;
    const save = () => keep("code", editor.text);
    editor = (await import("./editor.js")).editor(code, `Your ${name}`, save, () => check.click());
  } catch {
    status.textContent = "The editor could not be loaded. Reload the page to try again.";
    return;
  }
  still.replaceWith(editor.element);
  whenChangedElsewhere(name, "state", showState);
  whenChangedElsewhere(name, "code", (code) => {
    editor.text = code ?? editor.text;
  });

  function keep(part, value) {
    if (!remember(name, part, value)) {
      status.textContent = "This browser will not save your answer. Copy it before you leave.";
    }
  }

  // Everything here may hold what the answer printed or raised, so it goes in as text.
  function showVerdict({ printed, prose, listing, colour, state }) {
    const parts = [
      ["pre", printed],
      ["div", prose],
      ["pre", listing],
    ].filter(([, text]) => text);
    const element = ([tag, textContent]) =>
      Object.assign(document.createElement(tag), { textContent });
    verdict.replaceChildren(...parts.map(element));
    verdict.style.borderColor = colour ?? "";
    status.textContent = "";
    showState(state);
    if (state) keep("state", state);
  }

  let stopped = false;
  function onStart(end) {
    status.textContent = "Checking";
    stopped = false;
    stop.onclick = () => {
      stopped = true; // there is no verdict, so a pass stands
      end();
    };
    stop.disabled = false;
  }

  check.onclick = async () => {
    if (check.ariaDisabled === "true") return;
    check.ariaDisabled = true; // `disabled` would take the keyboard's focus away
    verdict.replaceChildren();
    try {
      showVerdict(await ask({ task: "check", name, code: editor.text }, status, { onStart }));
    } catch (error) {
      const loaded = !(error instanceof LoadError);
      const what = loaded ? "Your code did not finish." : "Python could not be loaded.";
      const prose = `${what} ${error.message} Your text is kept, and you can check it again.`;
      showVerdict({ prose, state: loaded && !stopped ? FAILED : null });
    }
    check.ariaDisabled = false;
    stop.disabled = true;
  };
  again.onclick = () => {
    if (editor.text !== starter && !confirm("Replace your answer with the starting code?")) return;
    editor.text = starter;
    verdict.replaceChildren();
  };
  check.disabled = again.disabled = false;
}
