// Turns the broker's counters into rates.

/** Over a longer gap, such as a hidden tab makes, an average says nothing about now. */
export const LONGEST_GAP_MILLIS = 15_000;

export class Rates {
  #before = new Map();
  #now = new Map();
  #time = 0;
  #elapsedMillis = 0;

  /** Takes a reading of all counters, as pairs of key and count. Those that it lacks are forgotten. */
  read(timeMillis, counters) {
    this.#before = this.#now;
    this.#now = new Map(counters);
    this.#elapsedMillis = timeMillis - this.#time;
    this.#time = timeMillis;
  }

  /** Growth in a second between the last two readings. Null if either lacks it, or it was reset. */
  of(key) {
    const growth = this.#now.get(key) - this.#before.get(key);
    const comparable = this.#elapsedMillis > 0 && this.#elapsedMillis <= LONGEST_GAP_MILLIS;
    return comparable && growth >= 0 ? (growth * 1000) / this.#elapsedMillis : null;
  }
}
