import { startExercise } from "./exercise.js";
import { startExplorer } from "./explorer.js";
import { tidySearch } from "./search.js";
import { stackWideTables } from "./tables.js";

document.querySelectorAll(".explorer").forEach(startExplorer);
document.querySelectorAll(".exercise").forEach(startExercise);
tidySearch();
stackWideTables();
