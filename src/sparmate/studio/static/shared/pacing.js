// Ways to order slow work, since requests that are sent at once may overtake each other.

export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** One call runs at a time, and of the calls made meanwhile only the last follows. */
export function latest(work) {
  let [running, next] = [null, null];
  const drain = async () => {
    try {
      while (next) {
        const values = next;
        next = null;
        await work(...values);
      }
    } finally {
      running = null;
    }
  };
  return (...values) => {
    next = values;
    return (running ??= drain());
  };
}

/** Each call waits for the one before. */
export function inTurn(work) {
  let queue = Promise.resolve();
  return (...values) => {
    const done = queue.then(() => work(...values));
    queue = done.catch(() => {});
    return done;
  };
}

/**
 * Keeps part of a page in step with a request, which names things and their versions.
 * `show(request)` runs when the request is another than the last one shown, and gives false if it failed.
 */
export function inStep(show) {
  let shown = null;
  const follow = latest(async (key) => {
    if (key === shown) return;
    shown = null;
    if ((await show(JSON.parse(key))) !== false) shown = key;
  });
  return (request) => follow(JSON.stringify(request));
}

/** Calls `draw(data)` only when the data has changed, so that no control is replaced under the pointer. */
export function whenChanged(draw) {
  let drawn = null;
  return (data) => {
    if (drawn !== (drawn = JSON.stringify(data))) draw(data);
  };
}
