import { startBackup } from "./backup.js";
import { startExercise } from "./exercise.js";
import { startExplorer } from "./explorer.js";
import { showProgress } from "./progress.js";
import { stackWideTables } from "./tables.js";

document.querySelectorAll(".explorer").forEach(startExplorer);
document.querySelectorAll(".exercise").forEach(startExercise);
document.querySelectorAll(".backup").forEach(startBackup);
showProgress();
stackWideTables();

const results = document.querySelector("#sections-found");
if (results) import("./search.js").then(({ showResults }) => showResults(results));

// On a phone, the theme leaves its Contents drawer over the section that was tapped.
addEventListener("click", ({ target }) =>
  target.closest("dialog a[href]")?.closest("dialog").close(),
);
