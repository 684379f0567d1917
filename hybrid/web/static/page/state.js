// What the views share.

export const state = {
  limits: null,
  // The taxonomy in use.
  task: null,
  // The files being looked at, how they were read, and their texts. A pasted text is a file too.
  upload: null,
  // Null stands for the model's own threshold.
  threshold: null,
};

const changes = new EventTarget();

/** `topic` is "task", "upload", "threshold", "corrections" or "view". */
export function publish(topic) {
  changes.dispatchEvent(new Event(topic));
}

export function subscribe(topics, listener) {
  for (const topic of topics) changes.addEventListener(topic, () => listener());
}
