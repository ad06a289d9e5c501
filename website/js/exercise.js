import { ask, LoadError } from "./python.js";
import { FAILED, recall, remember, watch } from "./saved.js";
import { element, LESSONS } from "./site.js";

// A diagnosis names a section of a lesson. Sphinx makes the section's id from its heading.
function withLinks(prose) {
  return prose.split(/^(See lesson \d\d, ".+"\.)$/m).map((text, index) => {
    const [, number, heading] = index % 2 ? text.match(/(\d\d), "(.+)"/) : [];
    const lesson = LESSONS.find((own) => own.number === number);
    const id = heading
      ?.toLowerCase()
      .match(/[a-z0-9]+/g)
      ?.join("-");
    return lesson ? element("a", { href: `${lesson.address}#${id}` }, text) : text;
  });
}

export async function startExercise(root) {
  const { name } = root.dataset;
  const [status, verdict] = root.querySelectorAll("[role=status], .verdict");
  const [check, stop, again] = root.querySelectorAll("button");
  const still = root.querySelector(".editor pre");
  const starter = still.textContent;

  let editor;
  try {
    const code = recall(name, "code") ?? starter;
    const save = () => keep({});
    editor = (await import("./editor.js")).editor(code, `Your ${name}`, save, () => check.click());
  } catch {
    status.textContent = "The editor could not be loaded. Reload the page to try again.";
    return;
  }
  still.replaceWith(editor.element);
  watch(() => {
    editor.text = recall(name, "code") ?? editor.text;
  });

  function keep(parts) {
    if (!remember(name, { code: editor.text, ...parts })) {
      status.textContent = "This browser will not save your answer. Copy it before you leave.";
    }
  }

  // Everything here may hold what the answer printed or raised, so it goes in as text.
  function showVerdict({ printed, prose, listing, colour, state }, checked) {
    const parts = [
      ["pre", printed],
      ["div", prose],
      ["pre", listing],
    ].filter(([, text]) => text);
    const shown = ([tag, text]) => element(tag, {}, ...(tag === "div" ? withLinks(text) : [text]));
    verdict.replaceChildren(...parts.map(shown));
    verdict.style.borderColor = colour ?? "";
    status.textContent = "";
    if (state) keep({ state, checked });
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
    const code = editor.text;
    try {
      showVerdict(await ask({ task: "check", name, code }, status, { onStart }), code);
    } catch (error) {
      const loaded = !(error instanceof LoadError);
      const what = loaded ? "Your code did not finish." : "Python could not be loaded.";
      const prose = `${what} ${error.message} Your text is kept, and you can check it again.`;
      showVerdict({ prose, state: loaded && !stopped ? FAILED : null }, code);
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
