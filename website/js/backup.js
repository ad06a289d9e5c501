// Answers and progress in a file, since a browser may clear its storage.

import { PARTS, recall, remember, UNTRIED } from "./saved.js";
import { element, LESSONS } from "./site.js";

const FORMAT = "softmax-tutorial answers 1";
const MEGABYTES = 5;
const NAMES = LESSONS.flatMap((lesson) => lesson.exercises);

function save() {
  const answers = {};
  for (const name of NAMES.filter((name) => recall(name, "code") !== null)) {
    answers[name] = Object.fromEntries(PARTS.map((part) => [part, recall(name, part)]));
  }
  const file = new Blob([JSON.stringify({ format: FORMAT, answers }, null, 1)]);
  element("a", { href: URL.createObjectURL(file), download: "softmax-answers.json" }).click();
  return `Saved answers: ${Object.keys(answers).length}.`;
}

async function answersIn(file) {
  if (file.size > MEGABYTES * 1e6) throw new Error(`it is over ${MEGABYTES} MB`);
  const { format, answers } = (await new Response(file).json().catch(() => null)) ?? {};
  const isWhole = (own) =>
    typeof own?.code === "string" && PARTS.every((part) => typeof (own[part] ?? "") === "string");
  if (format !== FORMAT || !answers || !Object.values(answers).every(isWhole)) {
    throw new Error("it is damaged, or was not saved from this site");
  }
  return Object.entries(answers).filter(([name]) => NAMES.includes(name));
}

async function load(file) {
  let answers = await answersIn(file);
  const differs = ([name, { code }]) => ![null, code].includes(recall(name, "code"));
  const clashes = answers.filter(differs).map(([name]) => name);
  const question = `This browser has other answers to ${clashes.join(", ")}. Replace them?`;
  if (clashes.length && !confirm(question)) answers = answers.filter((own) => !differs(own));
  const kept = answers.map(([name, { code, state, checked }]) =>
    remember(name, { code, state: state ?? UNTRIED, checked: checked ?? "" }),
  );
  const warning = kept.includes(false) ? " This browser will not keep them past this page." : "";
  return `Loaded answers: ${answers.length}.${warning}`;
}

export function startBackup(place) {
  const status = element("span", { role: "status" });
  const picker = element("input", { type: "file", accept: ".json", hidden: true });
  picker.onchange = async () => {
    const [file] = picker.files;
    const refusal = (error) => `${file.name} was not loaded: ${error.message}.`;
    status.textContent = await load(file).catch(refusal);
    picker.value = "";
  };
  const saver = element(
    "button",
    { onclick: () => status.replaceChildren(save()) },
    "Save answers to a file",
  );
  const loader = element("button", { onclick: () => picker.click() }, "Load them");
  place.append(saver, loader, picker, status);
}
