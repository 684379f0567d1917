// Starts the page.
import { attempt } from "./activity.js";
import { listTasks } from "./api.js";
import { setUpCorrections } from "./corrections.js";
import { setUpDownloads } from "./downloads.js";
import { setUpInput, useTask } from "./input.js";
import { setUpLabelling } from "./labelling.js";
import { setUpResults } from "./results.js";
import { setUpSlider } from "./slider.js";
import { state } from "./state.js";
import { setUpTabs } from "./tabs.js";

setUpSlider();
setUpResults();
setUpLabelling();
setUpCorrections();
setUpDownloads();
setUpTabs();
attempt(async () => {
  const { tasks, limits } = await listTasks();
  state.limits = limits;
  setUpInput(tasks);
  await useTask(tasks[0]);
});
