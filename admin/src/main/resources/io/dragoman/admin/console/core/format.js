// Numbers, times and users' text, as people read them.

const WHOLE = new Intl.NumberFormat("en");
const SHORT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const BYTE_UNITS = ["B", "KB", "MB", "GB", "TB"];
const TIME_UNITS = [
  ["d", 86_400],
  ["h", 3600],
  ["min", 60],
  ["s", 1],
];

// Control characters, line breaks, and the marks that reorder the text around them.
const UNSEEN = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;
const ESCAPES = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

export const count = WHOLE.format;
export const short = SHORT.format;

export function plural(number, noun) {
  return `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
}

export function rate(perSecond) {
  if (perSecond === null) {
    return "–";
  }
  return count(perSecond < 10 ? Math.round(perSecond * 10) / 10 : Math.round(perSecond));
}

export function bytes(size) {
  const power = Math.min(Math.floor(Math.log2(Math.max(size, 1)) / 10), BYTE_UNITS.length - 1);
  const scaled = size / 1024 ** power;
  return `${count(Number(scaled.toFixed(scaled < 100 ? 1 : 0)))} ${BYTE_UNITS[power]}`;
}

export function duration(millis) {
  const seconds = Math.max(0, Math.round(millis / 1000));
  const [unit, size] = TIME_UNITS.find(([, length]) => seconds >= 2 * length) ?? TIME_UNITS.at(-1);
  return `${Math.floor(seconds / size)} ${unit}`;
}

export function clock(epochMillis) {
  return new Date(epochMillis).toLocaleTimeString("en-GB");
}

/** In the browser's time zone. Sweden happens to write dates as ISO 8601 does. */
export function moment(epochMillis) {
  return epochMillis ? new Date(epochMillis).toLocaleString("sv") : null;
}

/** One line, in which what would be invisible or misleading is written as an escape. */
export function visible(text) {
  return text.replace(UNSEEN, escapeOf);
}

/** The same, keeping line breaks and tabs. */
export function visibleLines(text) {
  return text.replace(UNSEEN, (character) => (character in ESCAPES ? character : escapeOf(character)));
}

export function clip(text, length) {
  return text.length > length ? `${text.slice(0, length - 1).toWellFormed()}…` : text;
}

function escapeOf(character) {
  return ESCAPES[character] ?? `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}
