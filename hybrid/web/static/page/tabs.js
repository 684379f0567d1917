// Switches between the views, by pointer or arrow keys.
import { byId } from "../shared/dom.js";
import { publish, subscribe } from "./state.js";

const tabs = [...document.querySelectorAll("[role=tab]")];

export function setUpTabs() {
  for (const [place, tab] of tabs.entries()) {
    tab.onclick = () => select(tab);
    tab.onkeydown = ({ key }) => {
      const target = { ArrowLeft: place - 1, ArrowRight: place + 1, Home: 0, End: -1 }[key];
      if (target !== undefined) select(tabs.at(target % tabs.length)).focus();
    };
  }
  select(tabs[0]);
  subscribe(["upload"], () => byId("corrections").hidden || select(tabs[0]));
}

function select(chosen) {
  for (const tab of tabs) {
    tab.setAttribute("aria-selected", tab === chosen);
    tab.tabIndex = tab === chosen ? 0 : -1;
    byId(tab.getAttribute("aria-controls")).hidden = tab !== chosen;
  }
  publish("view");
  return chosen;
}
