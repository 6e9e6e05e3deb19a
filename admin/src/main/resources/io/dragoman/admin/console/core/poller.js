// Keeps one view fresh: only while it is shown, and never in a hidden tab.
import { get, Problem } from "./api.js";
import { clearOutage, isOutage, showOutage, showSilence } from "./outage.js";

/** A slow broker is asked less often: the pause is at least this many times as long as its answer took. */
const REST_FACTOR = 3;
const LONGEST_PAUSE_MILLIS = 10_000;
const PATIENCE_MILLIS = 5000;

export class Poller {
  #leaving = new AbortController();

  get signal() {
    return this.#leaving.signal;
  }

  stop() {
    this.#leaving.abort();
  }

  /**
   * Runs a task now and after every pause, giving it a function to read the API with. Returns a function that abandons
   * a run under way and starts another, so an old answer never replaces a newer one.
   */
  every(pauseMillis, task, onProblem) {
    let timer;
    let current;
    const cancel = () => {
      clearTimeout(timer);
      current?.abort();
    };
    const run = async () => {
      cancel();
      if (document.hidden || this.signal.aborted) {
        return;
      }
      current = new AbortController();
      const { signal } = current;
      const started = performance.now();
      const problem = await attempt(() => task((route, query) => read(route, query, signal)));
      if (signal.aborted) {
        return;
      }
      report(problem, onProblem);
      // Asking again would bring up the browser's login prompt again.
      if (problem?.status !== 401) {
        const rest = Math.min(REST_FACTOR * (performance.now() - started), LONGEST_PAUSE_MILLIS);
        timer = setTimeout(run, Math.max(pauseMillis, rest));
      }
    };
    document.addEventListener("visibilitychange", run, { signal: this.signal });
    this.signal.addEventListener("abort", cancel);
    queueMicrotask(run);
    return run;
  }
}

function read(route, query, signal) {
  const timer = setTimeout(showSilence, PATIENCE_MILLIS);
  return get(route, query, signal).finally(() => clearTimeout(timer));
}

async function attempt(task) {
  try {
    await task();
    return null;
  } catch (failure) {
    if (!(failure instanceof Problem)) {
      reportError(failure);
    }
    return failure;
  }
}

function report(problem, onProblem) {
  if (problem && (isOutage(problem) || !onProblem)) {
    showOutage(problem);
    return;
  }
  clearOutage();
  if (problem) {
    onProblem(problem);
  }
}
