// The reader's progress across the course: in the sidebar, on the home page and in each lesson.

import { PASSED, recall, stateOf, watch } from "./saved.js";
import { element, LESSONS } from "./site.js";

const toDo = (lesson) => lesson.exercises.filter((name) => stateOf(name) !== PASSED);
const isBegun = (lesson) => lesson.exercises.some((name) => recall(name, "code") !== null);

function tally(...lessons) {
  const count = lessons.flatMap((lesson) => lesson.exercises).length;
  return `${count - lessons.flatMap(toDo).length} of ${count}`;
}

// Onwards from the furthest lesson that is begun, then back to any that was left unfinished.
function wayOn() {
  const furthest = LESSONS.findLastIndex(isBegun);
  const next = [...LESSONS.slice(furthest), ...LESSONS].find((lesson) => toDo(lesson).length);
  const { number, address } = next ?? LESSONS.at(-1);
  const href = next && isBegun(next) ? `${address}#exercise-${toDo(next)[0]}` : address;
  return element("a", { href }, `Go on with lesson ${number}`);
}

export function showProgress() {
  const summary = element("p", { className: "course-progress" });
  document.querySelector(".bd-sidebar-primary nav.bd-links")?.before(summary);
  const badges = [];
  for (const link of document.querySelectorAll("nav.bd-links a, #lessons table a")) {
    const lesson = LESSONS.find(({ address }) => address === link.href.split("#")[0]);
    if (!lesson?.exercises.length) continue;
    badges.push([lesson, link.appendChild(element("span", { className: "tally" }))]);
  }
  watch(() => {
    for (const shown of document.querySelectorAll("[data-state-of]")) {
      shown.textContent = stateOf(shown.dataset.stateOf);
    }
    if (!LESSONS.some(isBegun)) return;
    for (const [lesson, badge] of badges) {
      badge.textContent = isBegun(lesson) ? tally(lesson) : "";
      badge.classList.toggle("done", !toDo(lesson).length);
    }
    for (const place of [summary, ...document.querySelectorAll(".start strong")]) {
      place.replaceChildren(`${tally(...LESSONS)} exercises passed. `, wayOn());
    }
  });
}
