// Shows a long list a page at a time.
import { button, el, fill, keepingFocus } from "./dom.js";
import { number } from "./format.js";

export const PAGE_SIZE = 20;

export function pageOf(items, page) {
  return items.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE);
}

export function drawPager(element, total, page, turnTo) {
  const last = Math.ceil(total / PAGE_SIZE) - 1;
  const step = (text, target) =>
    button(text, () => turnTo(target), { disabled: target < 0 || target > last, "data-key": element.id + text });
  const range = `${number(page * PAGE_SIZE + 1)}–${number(Math.min(total, (page + 1) * PAGE_SIZE))} of ${number(total)}`;
  element.hidden = last < 1;
  keepingFocus(() => fill(element, step("Previous", page - 1), el("span", {}, range), step("Next", page + 1)));
}
